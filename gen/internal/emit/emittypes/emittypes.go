// Package emittypes is the generator's last stage for types: it prints a model as
// Go. It decides nothing and knows no protocol.
package emittypes

import (
	"fmt"
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

const jsonPath = "encoding/json"

// A Package is where the code goes.
type Package struct{ Path, Name string }

// A File is one formatted Go file.
type File struct {
	Name    string
	Content []byte
}

type emitter struct {
	*model.Model
	rules    *ruleSets
	patterns []string
}

// Types prints the types of a model, with their codec.
func Types(m *model.Model, pkg Package) ([]File, error) {
	g := &emitter{Model: m, rules: new(ruleSets)}
	var files []File
	for _, part := range []struct {
		name  string
		print func(*jen.File)
	}{
		{"types_gen.go", g.each(g.declaration)},
		{"getters_gen.go", g.each(g.getters)},
		{"decode_gen.go", g.each(g.decoder)},
		{"encode_gen.go", g.each(g.encoder)},
		{"json_gen.go", g.each(g.jsonMethods)},
		{"unknown_gen.go", g.unknownArm},
		{"definitions_gen.go", g.definitions},
		{"keys_gen.go", g.keys},
		{"wire_gen.go", g.descriptors}, // last: the others gather its rules
	} {
		f := gocode.NewFile(pkg.Path, pkg.Name)
		if m.Core != nil {
			f.ImportName(m.Core.Types[0].Package, path.Base(m.Core.Types[0].Package))
		}
		if part.print(f); part.name == "keys_gen.go" && m.Keys == nil {
			continue
		}
		content, err := gocode.Render(f)
		if err != nil {
			return nil, fmt.Errorf("printing %s: %w", part.name, err)
		}
		files = append(files, File{part.name, content})
	}
	return files, nil
}

func (g *emitter) each(print func(*jen.File, *model.Type)) func(*jen.File) {
	return func(f *jen.File) {
		for _, t := range g.Types {
			print(f, t)
		}
	}
}

// declared refers to a name in the package of t.
func declared(t *model.Type, name string) *jen.Statement {
	if t.Package != "" {
		return jen.Qual(t.Package, name)
	}
	return jen.Id(name)
}

func typeName(t *model.Type) *jen.Statement { return declared(t, t.GoName) }

func field(m *model.Member) *jen.Statement { return gocode.Field(m.GoName) }

func keyed(key string, value jen.Code) *jen.Statement { return jen.Id(key).Op(":").Add(value) }
