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
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/gen/internal/protocol"
	"github.com/mcpwire/mcpwire/internal/english"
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
	// Tools is set, in place of the other counts, by a run with [Config.Tools] or [Config.Contract].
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
	return summary, finish(changes, c.Check, c.BeforeWrite)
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
	} else if c.Contract != "" {
		generate, fallback = toolFiles, "contract"
	}
	single = single || c.Package != "" || c.Tools != "" || c.Contract != "" || c.Extension != "" || c.Revisions != nil || c.Methods != nil
	if single {
		name, err := c.packageName(fallback)
		if err != nil {
			return nil, Summary{}, err
		}
		c.Package = name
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

func finish(changes []output.Change, check bool, beforeWrite func()) error {
	if check {
		return outOfDateError(changes)
	}
	if beforeWrite != nil {
		beforeWrite()
	}
	return output.Apply(changes)
}

func protocolFiles(c Config) (output.Files, Summary, error) {
	p, err := build(c)
	if err != nil {
		return nil, Summary{}, namingDraft(err)
	}
	files := output.Files{}
	if c.Package != "" {
		return files, summarize(p), p.AddPackage(files, ".", c.Package)
	}
	return files, summarize(p), p.AddTypesAndDocs(files)
}

// build returns the core protocol, or the part or the extension of it that c asks for.
func build(c Config) (*protocol.Protocol, error) {
	inputs, err := read(c, c.Revisions...)
	if err != nil {
		return nil, err
	}
	core, err := protocol.Build(inputs)
	switch {
	case err != nil:
		return nil, err
	case c.Revisions != nil || c.Methods != nil:
		return pin(core, c.Revisions, c.Methods)
	case c.Extension == "":
		return core, nil
	}
	name, data, err := readInput(c.Extension)
	if err != nil {
		return nil, err
	}
	return core.Extend(name, data)
}

func summarize(p *protocol.Protocol) Summary {
	s := Summary{Revisions: len(p.Types.Revisions), Methods: len(p.Table.Methods), Types: len(p.Types.Types)}
	for _, m := range p.Table.Methods {
		s.Cells += len(m.Cells)
	}
	return s
}

func outOfDateError(changes []output.Change) error {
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
