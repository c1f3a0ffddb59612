package gen

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/gen/internal/tools"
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
	return fmt.Sprintf("%s, %s, %d of %s typed", count(s.Tools, "tool"), count(s.Types, "type"), s.Typed, count(s.Arguments, "argument"))
}

func toolFiles(c Config) (output.Files, Summary, error) {
	data, err := os.ReadFile(c.Tools)
	if err != nil {
		return nil, Summary{}, err
	}
	p, err := tools.Generate(c.Tools, data, cmp.Or(c.Package, packageOf(c.Out, "tools")))
	if err != nil {
		return nil, Summary{}, err
	}
	return p.Files, Summary{Tools: &ToolSummary{p.Tools, p.Types, p.Arguments, p.Typed, p.Notices}}, nil
}

// packageOf returns the name of the package that dir's Go files are in, or
// else dir's own name, or else the fallback.
func packageOf(dir, fallback string) string {
	entries, _ := os.ReadDir(dir) // a missing folder has no files
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.HasSuffix(name, "_gen.go") {
			if f, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly); err == nil {
				return f.Name.Name
			}
		}
	}
	absolute, _ := filepath.Abs(dir)
	if name := filepath.Base(absolute); token.IsIdentifier(name) && name != "_" {
		return name
	}
	return fallback
}
