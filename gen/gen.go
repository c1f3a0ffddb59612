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
	"go/token"
	"os"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/schema"
)

// Config says what to read and where to write. The zero Config generates from
// the built-in schemas into the current folder.
type Config struct {
	// Schemas is a folder of <revision>.json files, or the specification's
	// repository or its schema folder. A facts.json or errata.json beside the
	// schemas replaces the built-in one.
	Schemas string
	// Out is the folder to write in. It is made if need be.
	Out string
	// Package, if set, names one package of types to write directly in Out.
	//
	// Otherwise Out gets mcptypes/ and docs/methods.md. In the root of mcpwire's
	// own module it also gets the generated halves of eras and tables, which
	// compile only beside the hand-written ones.
	Package string
	// Check makes Run write nothing, and fail with [ErrOutOfDate] if it would have.
	Check bool
}

// Validate reports a setting that is wrong whatever the schemas hold. [Run] calls it.
func (c Config) Validate() error {
	if c.Package != "" && (!token.IsIdentifier(c.Package) || c.Package == "_") {
		return fmt.Errorf("%q is not a Go package name", c.Package)
	}
	return nil
}

// ErrOutOfDate is wrapped by the error of a check that finds files to change.
var ErrOutOfDate = errors.New("generated files are out of date")

// A Summary counts what a run generated.
type Summary struct {
	Revisions int
	Methods   int
	Cells     int // one for each method, revision and sender
	Types     int
}

// String returns the counts on one line.
func (s Summary) String() string {
	return fmt.Sprintf("%d revisions, %d methods, %d cells, %d types", s.Revisions, s.Methods, s.Cells, s.Types)
}

// Run generates as c says. An error that wraps an [io/fs.PathError] or an
// [os.LinkError] is the file system's; a fault in the inputs names its file,
// line, column and JSON pointer.
func Run(c Config) (Summary, error) {
	if err := c.Validate(); err != nil {
		return Summary{}, err
	}
	c.Out = cmp.Or(c.Out, ".")
	p, err := build(c.Schemas)
	if err != nil {
		return Summary{}, err
	}
	files, err := p.files(c)
	if err != nil {
		return Summary{}, err
	}
	changes, err := output.Plan(c.Out, files)
	if err != nil {
		return Summary{}, err
	}
	if c.Check {
		return p.summary(), drift(changes)
	}
	return p.summary(), output.Apply(changes)
}

// A protocol is the checked inputs, ready to print.
type protocol struct {
	modernSince string
	types       *model.Model
	table       *matrix.Matrix
}

func build(schemas string) (*protocol, error) {
	fsys, name := schema.FS(), load.BuiltIn
	if schemas != "" {
		fsys, name = os.DirFS(schemas), schemas
	}
	inputs, err := load.Dir(fsys, name)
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
	return &protocol{inputs.Facts.ModernSince, types, table}, nil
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
