// Package tools generates Go types for a list of MCP tools.
//
// It works in three stages. Reading (read*.go) finds the tools in a file,
// checks them and compiles their schemas. Modelling (model*.go) gives each
// schema a Go type that holds every value that the schema accepts; the type
// may hold more, since package toolset validates against the schema itself.
// Emitting (emit*.go) prints the types, with a codec on package genrt.
package tools

import (
	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/output"
)

// A Package is the generated code, and an account of it.
type Package struct {
	Files     output.Files
	Tools     int
	Types     int
	Arguments int      // the top-level members of the input schemas
	Typed     int      // the arguments that are not raw JSON
	Notices   []string // each place that stays raw JSON, and any sign of missing tools
}

// Generate returns the package called name for the tools in data, the content
// of file: a tools/list result, the response that carries one, or an array of
// tools. A fault in data names its line, column and JSON pointer.
func Generate(file string, data []byte, name string) (*Package, error) {
	root, err := load.ReadJSON(file, data)
	if err != nil {
		return nil, err
	}
	definitions, err := read(root)
	if err != nil {
		return nil, err
	}
	m := build(definitions)
	files, err := emitFiles(m, name)
	if err != nil {
		return nil, err
	}
	p := &Package{Files: files, Tools: len(m.tools), Types: len(m.types), Notices: append(laterPages(root), m.notices...)}
	for _, t := range m.tools {
		for _, argument := range t.input.named.members {
			p.Arguments++
			if argument.value.form != formRaw {
				p.Typed++
			}
		}
	}
	return p, nil
}
