package validate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile"
	"github.com/mcpwire/mcpwire/internal/toolschema"
	"github.com/mcpwire/mcpwire/schema"
	"github.com/mcpwire/mcpwire/tables"
)

// corePrefix starts the name by which an extension refers to a core definition.
const corePrefix = "mcp:"

// With returns a Validator that also knows an extension, given the file from
// which its package was generated. The table must have the extension's rows.
// The extensions of this module are known without it.
//
// A definition hides any of its name in the core or in an earlier extension.
// The core's is then called "mcp:" and its name.
func (v *Validator) With(source []byte) (*Validator, error) {
	x, err := readExtension(source)
	if err != nil {
		return nil, fmt.Errorf("validate: the extension: %w", err)
	}
	for _, load := range x.catalogs {
		if _, err := load(); err != nil {
			return nil, err
		}
	}
	return &Validator{table: v.table, added: append([]*extension{x}, v.added...)}, nil
}

// An extension is the file of one, with a catalog for each revision that has it.
type extension struct {
	extensionFacts
	definitions map[string]any
	catalogs    map[eras.Revision]func() (*catalog, error)
}

// extensionFacts is what ties an extension's definitions to a table's rows.
type extensionFacts struct {
	Version int
	Since   eras.Revision
	Methods map[string]struct{ Params string }
	Extends map[string]json.RawMessage
	Types   struct{ Renames map[string]string }
}

var shippedExtensions = sync.OnceValue(func() (all []*extension) {
	for _, name := range schema.Extensions() {
		source, _ := schema.ExtensionSource(name)
		x, err := readExtension(source)
		if err != nil {
			panic(err) // no input reaches here: the files are embedded, and every test reads them
		}
		all = append(all, x)
	}
	return all
})

func readExtension(source []byte) (*extension, error) {
	source = textfile.Decode(source)
	doc, err := parse(source, "ValueDepth", defaultValueDepth)
	if err != nil {
		return nil, err
	}
	var file struct {
		Facts extensionFacts `json:"x-mcpwire"`
	}
	if err := json.Unmarshal(source, &file); err != nil {
		return nil, err
	}
	if file.Facts.Version != 1 {
		return nil, errors.New(`/x-mcpwire/version must be 1`)
	}
	since, err := eras.Parse(string(cmp.Or(file.Facts.Since, eras.All()[0])))
	if err != nil {
		return nil, fmt.Errorf("/x-mcpwire/since: %w", err)
	}
	x := &extension{extensionFacts: file.Facts, catalogs: map[eras.Revision]func() (*catalog, error){}}
	x.definitions, _ = definitionsOf(doc.Root)
	for _, rev := range eras.All() {
		if rev >= since {
			x.catalogs[rev] = sync.OnceValues(func() (*catalog, error) { return compileExtension(rev, doc.Root) })
		}
	}
	return x, nil
}

func compileExtension(rev eras.Revision, root any) (*catalog, error) {
	core, err := catalogOf(rev)
	if err != nil {
		return nil, err
	}
	compiler, err := toolschema.NewCompiler(root)
	if err != nil {
		return nil, err
	}
	links := &coreLinks{core: core}
	compiler.UseLoader(links)
	c, err := newCatalog(rev, root, compiler)
	if err != nil {
		return nil, fmt.Errorf("validate: the extension at %s: %w", rev, err)
	}
	for _, url := range links.urls {
		link, err := compiler.Compile(url)
		if err != nil {
			return nil, err
		}
		link.Ref, link.DraftVersion = core.definitions[strings.TrimPrefix(url, corePrefix)], 2020
	}
	return c, nil
}

// coreLinks loads a placeholder for each core definition, to be pointed at the
// one that is already compiled. It opens nothing.
type coreLinks struct {
	core *catalog
	urls []string
}

func (l *coreLinks) Load(url string) (any, error) {
	name, ok := strings.CutPrefix(url, corePrefix)
	if !ok || l.core.definitions[name] == nil {
		return nil, errors.New("it is no definition of the extension or of the core")
	}
	l.urls = append(l.urls, url)
	return map[string]any{"$comment": name}, nil
}

// own returns the definition that has a name, or that gives a Go type that name.
func (x *extension) own(name string) (string, bool) {
	for _, definition := range jsonvalue.Names(x.Types.Renames) {
		if x.Types.Renames[definition] == name {
			return definition, true
		}
	}
	return name, x.definitions[name] != nil
}

// extensionsAt returns those that a revision has, in the order of precedence.
func (v *Validator) extensionsAt(rev eras.Revision) []*extension {
	return slices.DeleteFunc(slices.Concat(v.added, shippedExtensions()), func(x *extension) bool { return x.catalogs[rev] == nil })
}

// definition finds a name in an extension, or else in the core.
func (v *Validator) definition(core *catalog, name string) (*jsonschema.Schema, error) {
	extensions := v.extensionsAt(core.revision)
	for _, x := range extensions {
		if x.definitions[name] != nil {
			return x.definition(core, name)
		}
	}
	if definition := core.definitions[strings.TrimPrefix(name, corePrefix)]; definition != nil {
		return definition, nil
	}
	known := jsonvalue.Names(core.definitions)
	for _, x := range extensions {
		known = append(known, jsonvalue.Names(x.definitions)...)
	}
	return nil, fmt.Errorf("validate: %s has no definition %s%s", core.revision, peertext.Quote(name), english.DidYouMean(name, known))
}

// definition finds a name that the extension's file or rows use.
func (x *extension) definition(core *catalog, name string) (*jsonschema.Schema, error) {
	name, isCore := strings.CutPrefix(name, corePrefix)
	if isCore || x.definitions[name] == nil {
		return core.definition(name)
	}
	c, err := x.catalogs[core.revision]()
	if err != nil {
		return nil, err
	}
	return c.definition(name)
}

// ownerOf returns the extension that added a row, or one of its results, or nil.
func (v *Validator) ownerOf(row tables.Row, result string) *extension {
	core, _ := tables.Core().Lookup(row.Method, row.Revision, row.Sender)
	isResult := func(r tables.Result) bool { return r.Type.String() == result }
	if row.Kept || core.Live() && (result == "" || slices.ContainsFunc(core.Results(), isResult)) {
		return nil
	}
	for _, x := range v.extensionsAt(row.Revision) {
		_, adds := x.Methods[row.Method]
		_, defines := x.own(result)
		if adds && !core.Live() || x.Extends[row.Method] != nil && defines {
			return x
		}
	}
	return nil
}

// requireCall adds one of the extension's messages to a schema. Its file may
// define only the params.
func (x *extension) requireCall(p *jsonschema.Schema, core *catalog, row tables.Row) error {
	name := row.Definition
	if params := x.Methods[row.Method].Params; params != "" {
		p, name = memberSchema(p, "params"), params
	}
	return x.require(p, core, name)
}

// requireResult adds one of the extension's results to a schema. Its file need
// not give an ordinary one its tag.
func (x *extension) requireResult(p *jsonschema.Schema, core *catalog, result tables.Result) error {
	if result.Tag != "" {
		memberSchema(p, result.ShownBy).Const = new(any(result.Tag))
	}
	name, _ := x.own(result.Type.String())
	return x.require(p, core, name)
}

func (x *extension) require(p *jsonschema.Schema, core *catalog, name string) error {
	definition, err := x.definition(core, name)
	if err == nil {
		p.AllOf = append(p.AllOf, definition)
	}
	return err
}

// errorOf returns the error object with a code, if some schema describes it.
func (v *Validator) errorOf(core *catalog, code []byte) *jsonschema.Schema {
	key := scalarKey(code)
	for _, x := range v.added {
		if load := x.catalogs[core.revision]; load != nil {
			if c, _ := load(); c.errors[key] != nil { // With has seen it compile
				return c.errors[key]
			}
		}
	}
	return core.errors[key]
}
