package load

import (
	"cmp"
	"errors"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A JSON is a value in an input file that keeps its place, its spelling and
// its members' order. The zero JSON is a value that is not there: it has no
// children and no text.
type JSON struct{ n *node }

// ReadJSON parses a file's content, whatever its encoding and line endings.
func ReadJSON(file string, data []byte) (JSON, error) {
	root, err := readJSON(file, data)
	return JSON{root}, err
}

// Exists reports whether the value is there.
func (j JSON) Exists() bool { return j.n != nil }

// IsArray reports whether the value is an array.
func (j JSON) IsArray() bool { return j.Exists() && j.n.kind == kindArray }

// Find returns the value that member names and indexes lead to.
func (j JSON) Find(path ...string) JSON {
	if !j.Exists() {
		return j
	}
	return JSON{j.n.find(path...)}
}

// Children returns an array's items or an object's members, in order.
func (j JSON) Children() (children []JSON) {
	if j.Exists() {
		for _, child := range j.n.children {
			children = append(children, JSON{child})
		}
	}
	return children
}

// Text returns a string's value, or "" for anything else.
func (j JSON) Text() string {
	if !j.Exists() || j.n.kind != kindString {
		return ""
	}
	return j.n.text
}

// Source returns the value as the file spells it, in UTF-8.
func (j JSON) Source() []byte {
	if !j.Exists() {
		return nil
	}
	return j.n.source
}

// Name returns a member's name. The value must exist.
func (j JSON) Name() string { return j.n.name }

// At returns the place of what path leads to, or of the value in which it is
// missing. The value must exist.
func (j JSON) At(path ...string) Pos { return j.n.at(path...) }

// Plain returns a new tree of maps, slices and exact numbers. The value must exist.
func (j JSON) Plain() any { return j.n.plain() }

// Explain turns a validator's error about the value into an error that gives the
// place, then the summary, then the cause. It returns other errors as they are.
func (j JSON) Explain(summary string, err error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	// Each failed arm of an anyOf is a cause. The deepest got furthest.
	cause := slices.MinFunc(rootCauses(invalid), func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(len(b.InstanceLocation)-len(a.InstanceLocation), slices.Compare(a.InstanceLocation, b.InstanceLocation))
	})
	return j.At(cause.InstanceLocation...).Errorf("%s: %s",
		summary, cause.ErrorKind.LocalizedString(message.NewPrinter(language.English)))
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
