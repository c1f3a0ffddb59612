package jsonfile

import (
	"cmp"
	"errors"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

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
