package gen

import (
	"cmp"
	"fmt"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/gen/internal/tools"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/english"
)

// A ToolSummary counts what a run generated from a list of tools or a contract.
type ToolSummary struct {
	Tools     int
	Types     int
	Arguments int      // the top-level members of the tools' input schemas
	Typed     int      // the arguments that are not raw JSON
	Notices   []string // such as a place that stays raw JSON, each with its file and line

	Prompts, Resources, Templates int
}

// String returns the counts on one line.
func (s *ToolSummary) String() string {
	entries := english.Count(s.Tools, "tool")
	add := func(n int, noun string) {
		if n > 0 {
			entries += ", " + english.Count(n, noun)
		}
	}
	add(s.Prompts, "prompt")
	add(s.Resources, "resource")
	add(s.Templates, "template")
	return fmt.Sprintf("%s, %s, %d of %s typed", entries, english.Count(s.Types, "type"), s.Typed, english.Count(s.Arguments, "argument"))
}

// contractSetting returns the key of a setting that needs a contract, if c has one.
func (c Config) contractSetting() string {
	switch {
	case c.Only != nil:
		return "only"
	case c.Skip != nil:
		return "skip"
	case c.Initialisms != nil:
		return "initialisms"
	case c.Rename != nil:
		return "rename"
	case c.Types != nil:
		return "types"
	case c.Formats != nil:
		return "formats"
	}
	return ""
}

func toolFiles(c Config) (output.Files, Summary, error) {
	name, data, err := readInput(cmp.Or(c.Tools, c.Contract))
	if err != nil {
		return nil, Summary{}, err
	}
	var p *tools.Package
	if c.Tools != "" {
		p, err = tools.Generate(name, data, c.Package)
	} else {
		p, err = tools.GenerateContract(name, data, c.Package, tools.Settings{
			Only: c.Only, Skip: c.Skip, Initialisms: c.Initialisms, Rename: c.Rename, Types: c.Types, Formats: c.Formats,
		})
	}
	if err == nil {
		err = p.CheckNames(c.Out)
	}
	if err != nil {
		return nil, Summary{}, err
	}
	return p.Files, Summary{Tools: &ToolSummary{
		Tools: p.Entries[contractfile.Tool], Prompts: p.Entries[contractfile.Prompt],
		Resources: p.Entries[contractfile.Resource], Templates: p.Entries[contractfile.Template],
		Types: p.Types, Arguments: p.Arguments, Typed: p.Typed, Notices: p.Notices,
	}}, nil
}
