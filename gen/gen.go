// Package gen generates Go types, their codec and the method table from one
// JSON Schema per protocol revision. It is what `mcpwire gen` runs.
//
// A run loads the schemas and facts, merges them into a model of types, checks
// that the method table leaves nothing open, and only then writes. The output
// is the same bytes every time. A failed run changes nothing, and no run
// replaces or deletes a file that the generator did not write. It never uses
// the network.
package gen

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/schema"
)

// ErrUnknownRevision is wrapped by the error of a [Run] or [Diff] that names a revision with no schema.
var ErrUnknownRevision = errors.New("unknown revision")

// ErrOutOfDate is wrapped by the error of a check that finds files to change.
var ErrOutOfDate = errors.New("generated files are out of date")

// A Summary counts what a run generated.
type Summary struct {
	Revisions int
	Methods   int
	Cells     int // one for each method, revision and sender
	Types     int
	// Tools is set, in place of the other counts, by a run with [Config.Tools].
	Tools *ToolSummary
}

// String returns the counts on one line.
func (s Summary) String() string {
	if s.Tools != nil {
		return s.Tools.String()
	}
	return fmt.Sprintf("%s, %s, %s, %s", english.Count(s.Revisions, "revision"), english.Count(s.Methods, "method"), english.Count(s.Cells, "cell"), english.Count(s.Types, "type"))
}

// Run generates as c says. An error that wraps an [io/fs.PathError] or an
// [os.LinkError] is the file system's; a fault in the inputs names its file,
// line, column and JSON pointer.
func Run(c Config) (Summary, error) {
	changes, summary, err := plan(c, false)
	if err != nil {
		return Summary{}, err
	}
	return summary, finish(changes, c.Check)
}

// plan does all of a run but the writing. With single it makes one package, whatever c says.
func plan(c Config, single bool) ([]output.Change, Summary, error) {
	if err := c.Validate(); err != nil {
		return nil, Summary{}, err
	}
	c.Out = cmp.Or(c.Out, ".")
	generate, fallback := protocolFiles, defaultPackage
	if c.Tools != "" {
		generate, fallback = toolFiles, "tools"
	}
	if single = single || c.Package != "" || c.Tools != "" || c.Extension != "" || c.Revisions != nil || c.Methods != nil; single {
		var err error
		if c.Package, err = c.packageName(fallback); err != nil {
			return nil, Summary{}, err
		}
	}
	files, summary, err := generate(c)
	if err != nil {
		return nil, Summary{}, err
	}
	if single {
		files.Stamp(c.source())
	}
	changes, err := output.Plan(c.Out, files)
	return changes, summary, err
}

func finish(changes []output.Change, check bool) error {
	if check {
		return drift(changes)
	}
	return output.Apply(changes)
}

func protocolFiles(c Config) (output.Files, Summary, error) {
	whole, err := build(c)
	if err != nil {
		return nil, Summary{}, err
	}
	p := whole
	if c.Extension != "" {
		p, err = whole.extend(c.Extension)
	} else if c.Revisions != nil || c.Methods != nil {
		p, err = whole.pin(c.Revisions, c.Methods)
	}
	if err != nil {
		return nil, Summary{}, err
	}
	files, err := p.files(c)
	return files, p.summary(), err
}

// A protocol is the checked inputs, ready to print.
type protocol struct {
	inputs *load.Inputs
	types  *model.Model
	table  *matrix.Matrix
}

func read(c Config) (*load.Inputs, error) {
	fsys, name := schema.FS(), load.BuiltIn
	if c.Schemas != "" {
		fsys, name = os.DirFS(c.Schemas), c.Schemas
	}
	inputs, err := load.Dir(fsys, name)
	if err != nil || c.Facts == "" {
		return inputs, err
	}
	name, data, err := readInput(c.Facts)
	if err != nil {
		return nil, err
	}
	return inputs, inputs.AddFacts(name, data)
}

func build(c Config) (*protocol, error) {
	inputs, err := read(c)
	if err != nil {
		return nil, err
	}
	types, err := model.Build(inputs)
	if err != nil {
		return nil, err
	}
	table, err := matrix.Build(inputs, types)
	if err != nil {
		return nil, err
	}
	return &protocol{inputs, types, table}, nil
}

func (p *protocol) summary() Summary {
	s := Summary{Revisions: len(p.types.Revisions), Methods: len(p.table.Methods), Types: len(p.types.Types)}
	for _, m := range p.table.Methods {
		s.Cells += len(m.Cells)
	}
	return s
}

func drift(changes []output.Change) error {
	if len(changes) == 0 {
		return nil
	}
	var list strings.Builder
	for _, c := range changes {
		state := "differs"
		if c.Old == nil {
			state = "is missing"
		} else if c.New == nil {
			state = "is no longer generated"
		}
		fmt.Fprintf(&list, "\n  %s %s", c.Path, state)
	}
	return fmt.Errorf("%w:%s", ErrOutOfDate, &list)
}
