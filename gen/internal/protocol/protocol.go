// Package protocol runs the generator's stages on loaded inputs, and lays out
// the files that they print.
package protocol

import (
	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// A Protocol is the checked inputs, ready to print.
type Protocol struct {
	Inputs *load.Inputs
	Types  *model.Model
	Table  *matrix.Matrix
}

// Build merges and checks the core protocol.
func Build(inputs *load.Inputs) (*Protocol, error) {
	types, err := model.Build(inputs)
	if err != nil {
		return nil, err
	}
	table, err := matrix.Build(inputs, types)
	return &Protocol{inputs, types, table}, err
}

// Extend returns the extension of p that a file describes, which messages call name.
func (p *Protocol) Extend(name string, data []byte) (*Protocol, error) {
	inputs, err := load.Extension(name, data, p.Inputs)
	if err != nil {
		return nil, err
	}
	types, err := model.Extend(inputs, p.Types, gocode.TypesPath)
	if err != nil {
		return nil, err
	}
	table, err := matrix.Extend(inputs, types, p.Table)
	return &Protocol{inputs, types, table}, err
}
