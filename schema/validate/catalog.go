package validate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/toolschema"
	"github.com/mcpwire/mcpwire/schema"
)

// A catalog is one schema document, compiled.
type catalog struct {
	revision    eras.Revision
	definitions map[string]*jsonschema.Schema
	// errors holds, by the jsonvalue.Key of its code, each error object that the
	// document describes.
	errors map[string]*jsonschema.Schema
	// opaque marks the members that hold a user's own JSON Schema, and the definitions that stay raw.
	opaque map[*jsonschema.Schema]bool
	// A stable name follows a definition through its renames.
	stableNameOf map[*jsonschema.Schema]string
	byStableName map[string]*jsonschema.Schema
	// standsFor gives an inline member the stable name of the definition that is its Go type.
	standsFor map[*jsonschema.Schema]string
	// sole maps a union to the arm that older revisions have in its place.
	sole map[*jsonschema.Schema]*jsonschema.Schema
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
	doc, err := jsonvalue.Parse(source, defaultValueDepth)
	if err != nil {
		return nil, err
	}
	compiler, err := toolschema.NewCompiler(doc.Root)
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(rev, doc.Root, compiler)
	if err != nil {
		return nil, fmt.Errorf("validate: the schema of %s: %w", rev, err)
	}
	return c, c.readFacts()
}

// definitionsOf returns a document's definitions, and the keyword that holds them.
func definitionsOf(root any) (definitions map[string]any, keyword string) {
	if definitions, ok := jsonvalue.At(root, "$defs").(map[string]any); ok {
		return definitions, "$defs"
	}
	definitions, _ = jsonvalue.At(root, "definitions").(map[string]any)
	return definitions, "definitions"
}

func newCatalog(rev eras.Revision, root any, compiler *jsonschema.Compiler) (*catalog, error) {
	c := &catalog{revision: rev, definitions: map[string]*jsonschema.Schema{}, errors: map[string]*jsonschema.Schema{}}
	definitions, keyword := definitionsOf(root)
	for name := range definitions {
		definition, err := compiler.Compile(toolschema.URL + "#" + (&url.URL{Fragment: jsonptr.Join([]string{keyword, name})}).EscapedFragment())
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

// typeFacts is the part of facts.json that relates types across revisions.
type typeFacts struct {
	Subschemas []string          // each is "Definition.member"
	Renames    map[string]string // from "Old" or "Old@revision"
	Names      map[string]string // from a place, or a pattern such as "*Result._meta"
	Raw        []string
	Unions     map[string]struct{ Sole string }
}

// nameByPattern returns the name that the longest matching pattern gives a place, or "".
func (f *typeFacts) nameByPattern(place string) string {
	for i := range place {
		if name := f.Names["*"+place[i:]]; name != "" {
			return name
		}
	}
	return ""
}

func (c *catalog) readFacts() error {
	var facts struct{ Types typeFacts }
	data, err := fs.ReadFile(schema.FS(), "facts.json")
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &facts); err != nil {
		return err
	}
	c.opaque = map[*jsonschema.Schema]bool{}
	for _, place := range facts.Types.Subschemas {
		name, member, _ := strings.Cut(place, ".")
		if definition := c.definitions[name]; definition != nil && definition.Properties[member] != nil {
			c.opaque[definition.Properties[member]] = true
		}
	}
	for _, name := range facts.Types.Raw {
		c.opaque[c.definitions[name]] = true
	}
	c.sole = map[*jsonschema.Schema]*jsonschema.Schema{}
	for name, union := range facts.Types.Unions {
		c.sole[c.definitions[name]] = c.definitions[union.Sole]
	}
	c.standsFor = map[*jsonschema.Schema]string{}
	c.stableNameOf, c.byStableName = map[*jsonschema.Schema]string{}, map[string]*jsonschema.Schema{}
	for name, definition := range c.definitions {
		if definition.AnyOf == nil || definition.Properties != nil { // a plain union has no members
			renames := facts.Types.Renames
			stableName := cmp.Or(renames[name+"@"+string(c.revision)], renames[name], name)
			c.stableNameOf[definition], c.byStableName[stableName] = stableName, definition
		}
		for member, inline := range definition.Properties {
			if inline.Ref == nil {
				c.standsFor[inline] = facts.Types.nameByPattern(name + "." + member)
			}
		}
	}
	return nil
}

func (c *catalog) definition(name string) (*jsonschema.Schema, error) {
	if definition := c.definitions[name]; definition != nil {
		return definition, nil
	}
	return nil, fmt.Errorf("validate: %s has no definition %s%s", c.revision, peertext.Quote(name), english.DidYouMean(name, jsonvalue.Names(c.definitions)))
}
