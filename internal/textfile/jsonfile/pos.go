package jsonfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A Pos is a place in a file. A member's place is where its name starts.
type Pos struct {
	File         string
	Line, Column int    // from 1; zero if the place is the whole file
	Pointer      string // a JSON pointer from the root of the file
}

// String returns "file:line:column: pointer", less the parts that p lacks.
func (p Pos) String() string {
	s := p.File
	if p.Line > 0 {
		s += fmt.Sprintf(":%d:%d", p.Line, p.Column)
	}
	if p.Pointer != "" {
		s += ": " + p.Pointer
	}
	return s
}

// Errorf returns an error that names p and then the formatted cause.
func (p Pos) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// Explain turns a validator's verdict on the value into an error that gives the
// place, then the complaint, then the cause. It returns other errors as they are.
func (v Value) Explain(complaint string, verdict error) error {
	return Explain(v.At, complaint, verdict)
}

// Explain is [Value.Explain] for any tree, in which at finds the place of a path.
func Explain(at func(path ...string) Pos, complaint string, verdict error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](verdict)
	if !ok {
		return verdict
	}
	// Each failed arm of an anyOf is a cause. The deepest got furthest.
	cause := slices.MinFunc(rootCauses(invalid), func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(len(b.InstanceLocation)-len(a.InstanceLocation), slices.Compare(a.InstanceLocation, b.InstanceLocation))
	})
	return at(cause.InstanceLocation...).Errorf("%s: %s",
		complaint, cause.ErrorKind.LocalizedString(message.NewPrinter(language.English)))
}

func rootCauses(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(err.Causes) == 0 {
		return []*jsonschema.ValidationError{err}
	}
	var causes []*jsonschema.ValidationError
	for _, cause := range err.Causes {
		causes = append(causes, rootCauses(cause)...)
	}
	return causes
}
