package validate

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/suggest"
	"github.com/mcpwire/mcpwire/schema"
)

// A catalog is one schema document, compiled.
type catalog struct {
	revision    eras.Revision
	definitions map[string]*jsonschema.Schema
	// errors holds, by the jsonvalue.Key of its code, each error object that the
	// document describes.
	errors map[string]*jsonschema.Schema
	// opaque marks the members that hold a user's own JSON Schema.
	opaque map[*jsonschema.Schema]bool
}

var catalogs = sync.OnceValue(func() map[eras.Revision]func() (*catalog, error) {
	lazy := map[eras.Revision]func() (*catalog, error){}
	for _, rev := range eras.All() {
		lazy[rev] = sync.OnceValues(func() (*catalog, error) { return loadCatalog(rev) })
	}
	return lazy
})

func catalogOf(rev eras.Revision) (*catalog, error) {
	if _, err := eras.Parse(string(rev)); err != nil {
		return nil, fmt.Errorf("validate: %w", err)
	}
	return catalogs()[rev]()
}

func loadCatalog(rev eras.Revision) (*catalog, error) {
	source, err := schema.Source(string(rev))
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(rev, source)
	if err != nil {
		return nil, fmt.Errorf("validate: the schema of %s: %w", rev, err)
	}
	return c, c.markOpaque()
}

func newCatalog(rev eras.Revision, source []byte) (*catalog, error) {
	doc, err := jsonvalue.Parse(source, defaultValueDepth)
	if err != nil {
		return nil, err
	}
	compiler, err := newCompiler(doc.Root)
	if err != nil {
		return nil, err
	}
	c := &catalog{revision: rev, definitions: map[string]*jsonschema.Schema{}, errors: map[string]*jsonschema.Schema{}}
	definitions, _ := jsonvalue.At(doc.Root, "$defs").(map[string]any)
	for name := range definitions {
		definition, err := compiler.Compile(documentURL + "#/$defs/" + name)
		if err != nil {
			return nil, err
		}
		c.definitions[name] = definition
		if e := definition.Properties["error"]; e != nil && e.Properties["code"] != nil && e.Properties["code"].Const != nil {
			c.errors[jsonvalue.Key(*e.Properties["code"].Const)] = e
		}
	}
	return c, nil
}

func (c *catalog) markOpaque() error {
	var facts struct {
		Types struct{ Subschemas []string } // each is "Definition.member"
	}
	data, err := fs.ReadFile(schema.FS(), "facts.json")
	if err == nil {
		err = json.Unmarshal(data, &facts)
	}
	c.opaque = map[*jsonschema.Schema]bool{}
	for _, place := range facts.Types.Subschemas {
		name, member, _ := strings.Cut(place, ".")
		if definition := c.definitions[name]; definition != nil && definition.Properties[member] != nil {
			c.opaque[definition.Properties[member]] = true
		}
	}
	return err
}

func (c *catalog) definition(name string) (*jsonschema.Schema, error) {
	if definition := c.definitions[name]; definition != nil {
		return definition, nil
	}
	return nil, fmt.Errorf("validate: %s has no definition %s%s", c.revision, quote(name), suggest.Hint(name, jsonvalue.Names(c.definitions)))
}
