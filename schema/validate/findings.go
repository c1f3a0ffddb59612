package validate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

// A finding is a fault before it is put into words. Most belong to union arms
// that the sender never meant, and are dropped unworded.
type finding struct {
	path []string
	// One of these says what is wrong.
	missing []string // the object at path needs one of these members
	types   []string // the value must have one of these types
	values  []any    // the value must be one of these, or have one of the types
	other   jsonschema.ErrorKind
	message string // the message itself

	tag bool // values came from "const"
}

func (f finding) isMismatch() bool { return f.types != nil || f.values != nil }

// explain turns the validator's tree of errors about root into an [*Error].
func explain(err error, root any) error {
	if tree, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return report(collect(nil, tree), root)
	}
	return err
}

// collect appends the leaves of an error tree, keeping one arm of each union.
func collect(found []finding, e *jsonschema.ValidationError) []finding {
	path := slices.Clip(e.InstanceLocation)
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			found = collect(found, cause)
		}
		return found
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) > 0 {
			return append(found, chooseArm(path, e.Causes)...)
		}
	case *kind.Required:
		for _, name := range k.Missing {
			found = append(found, finding{path: path, missing: []string{name}})
		}
		return found
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			found = append(found, finding{path: append(path, name), other: &kind.FalseSchema{}})
		}
		return found
	case *kind.Type:
		return append(found, finding{path: path, types: k.Want})
	case *kind.Const:
		return append(found, finding{path: path, values: []any{k.Want}, tag: true})
	case *kind.Enum:
		return append(found, finding{path: path, values: k.Want})
	case *kind.Format:
		if deferred, ok := k.Err.(*jsonschema.ValidationError); ok { // see meter.attach
			found = collect(found, deferred)
			found[len(found)-1].path = path
			return found
		}
	}
	return append(found, finding{path: path, other: e.ErrorKind})
}

// maxReport bounds the text of one report: long member names repeat in the
// pointer of every fault below them.
const maxReport = 4 << 20

func report(found []finding, root any) *Error {
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(slices.CompareFunc(a.path, b.path, compareTokens), slices.Compare(a.missing, b.missing))
	})
	e, size, seen := &Error{}, 0, map[Fault]bool{}
	for i, f := range found {
		if size > maxReport {
			e.Omitted = len(found) - i
			break
		}
		fault := Fault{Pointer: jsonptr.Join(f.path), Message: f.text(root)}
		if len(f.missing) == 1 {
			fault.Pointer += jsonptr.Join(f.missing)
		}
		size += len(fault.Pointer) + len(fault.Message)
		if !seen[fault] { // the parts of an allOf may say the same
			seen[fault] = true
			e.Faults = append(e.Faults, fault)
		}
	}
	return e
}

// compareTokens puts indexes in numeric order, before names in theirs.
func compareTokens(a, b string) int {
	rank := func(token string) int {
		if token != "" && '0' <= token[0] && token[0] <= '9' {
			return -1<<30 + len(token)
		}
		return 0
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}
