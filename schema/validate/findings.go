package validate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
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
	got any  // the value at path, for a mismatch
}

func (f finding) isMismatch() bool { return f.types != nil || f.values != nil }

// One report is bounded in number and in text: long member names repeat in the
// pointer of every fault below them. More are found than listed, as some repeat.
const (
	maxFaults   = 1000
	maxReport   = 4 << 20
	maxFindings = 4 * maxFaults
)

// addFaults notes the reference's errors about a value, which is at path.
func (v *validation) addFaults(path []string, err error, value any) {
	tree, failed := errors.AsType[*jsonschema.ValidationError](err)
	if !failed {
		return
	}
	found := v.collect(nil, tree)
	kept := min(len(found), max(maxFindings-len(v.found), 0))
	v.omitted += len(found) - kept
	for _, f := range found[:kept] {
		v.checkClock()
		f.got, f.path = jsonvalue.At(value, f.path...), slices.Concat(path, f.path)
		v.found = append(v.found, f)
	}
}

// collect appends the leaves of an error tree, keeping one arm of each union.
func (v *validation) collect(found []finding, e *jsonschema.ValidationError) []finding {
	path := slices.Clip(e.InstanceLocation)
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			found = v.collect(found, cause)
		}
		return found
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) > 0 {
			return append(found, v.chooseArm(path, e.Causes)...)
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
		if deferred, ok := k.Err.(*jsonschema.ValidationError); ok { // see meter.hook
			found = v.collect(found, deferred)
			found[len(found)-1].path = path
			return found
		}
	}
	return append(found, finding{path: path, other: e.ErrorKind})
}

// verdict puts the findings into words.
func (v *validation) verdict() error {
	found := v.found
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(slices.CompareFunc(a.path, b.path, compareTokens), slices.Compare(a.missing, b.missing))
	})
	e, size, seen := &Error{Omitted: v.omitted}, 0, map[Fault]bool{}
	for i, f := range found {
		if size > maxReport || len(e.Faults) == maxFaults {
			e.Omitted += len(found) - i
			break
		}
		v.checkClock()
		fault := Fault{Pointer: jsonptr.Join(f.path), Message: f.text()}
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
