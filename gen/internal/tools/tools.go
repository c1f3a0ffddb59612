// Package tools generates Go for a list of MCP tools, or for a whole contract.
//
// It works in three stages. Reading (read*.go) finds the entries in a file,
// checks them and compiles their schemas. Modelling (model*.go) gives each
// schema a Go type that holds every value that the schema accepts; the type
// may hold more, since package toolset validates against the schema itself.
// Emitting (emit*.go) prints the types, with a codec on package genrt.
//
// A list of tools keeps the names and types that its first release gave it.
// A contract gets names that depend only on what they name (names*.go). The
// differences are the uses of toolModel.isContract.
package tools

import (
	"errors"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/internal/contractfile"
)

// A Package is the generated code, and an account of it.
type Package struct {
	Files     output.Files
	Entries   map[contractfile.Kind]int
	Types     int
	Arguments int      // the top-level members of the input schemas
	Typed     int      // the arguments that are not raw JSON
	Notices   []string // what the user may want to mend, each with its place

	meanings meanings
}

// Generate returns the package called name for the tools in data, the content
// of file. The error has a line for each fault, with its line, column and JSON pointer.
func Generate(file string, data []byte, name string) (*Package, error) {
	return generate(file, data, name, newToolModel(false, Settings{}))
}

// GenerateContract is like [Generate] for all of a contract. A fault in the
// settings is a *load.SettingError.
func GenerateContract(file string, data []byte, name string, settings Settings) (*Package, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	return generate(file, data, name, newToolModel(true, settings))
}

func generate(file string, data []byte, name string, m *toolModel) (*Package, error) {
	if err := m.load(file, data); err != nil {
		return nil, err
	}
	files, err := emitFiles(m, name)
	if err != nil {
		return nil, err
	}
	p := &Package{Files: files, Entries: map[contractfile.Kind]int{}, Notices: m.notices.list, meanings: m.meanings}
	for _, t := range m.types {
		if t.aliasOf == "" {
			p.Types++
		}
	}
	for _, e := range m.entries {
		p.Entries[e.kind]++
		if e.kind != contractfile.Tool {
			continue
		}
		for _, argument := range e.input.named.members {
			p.Arguments++
			if argument.value.form != formRaw {
				p.Typed++
			}
		}
	}
	return p, nil
}

// load fills the model from a file. It models the sound entries even if others
// are not, so that one run reports every fault.
func (m *toolModel) load(file string, data []byte) error {
	f, err := contractfile.Read(file, data)
	if err != nil {
		return err
	}
	definitions, faults := m.read(f)
	m.build(definitions)
	faults = append(faults, m.nameFaults()...)
	if faults == nil { // or a setting might seem unused for want of its entry
		faults = m.settings.unused(m.meanings)
		m.notices.add(m.settings.unusedFormats(file)...)
	}
	return errors.Join(faults...)
}
