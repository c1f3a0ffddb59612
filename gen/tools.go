package gen

import (
	"fmt"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/gen/internal/tools"
	"github.com/mcpwire/mcpwire/internal/english"
)

// A ToolSummary counts what a run generated from a list of tools.
type ToolSummary struct {
	Tools     int
	Types     int
	Arguments int      // the top-level members of the input schemas
	Typed     int      // the arguments that are not raw JSON
	Notices   []string // one for each place that stays raw JSON, with its file and line
}

// String returns the counts on one line.
func (s *ToolSummary) String() string {
	return fmt.Sprintf("%s, %s, %d of %s typed", english.Count(s.Tools, "tool"), english.Count(s.Types, "type"), s.Typed, english.Count(s.Arguments, "argument"))
}

func toolFiles(c Config) (output.Files, Summary, error) {
	name, data, err := readInput(c.Tools)
	if err != nil {
		return nil, Summary{}, err
	}
	p, err := tools.Generate(name, data, c.Package)
	if err != nil {
		return nil, Summary{}, err
	}
	return p.Files, Summary{Tools: &ToolSummary{p.Tools, p.Types, p.Arguments, p.Typed, p.Notices}}, nil
}
