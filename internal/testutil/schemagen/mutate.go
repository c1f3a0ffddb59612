package schemagen

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A Mutation is one way to damage a value.
type Mutation string

// The mutations.
const (
	Drop       Mutation = "drop"         // remove a member or an item
	Null       Mutation = "null"         // replace anything by null
	Retype     Mutation = "retype"       // replace anything by a value of another JSON kind
	OutOfRange Mutation = "out of range" // make a number extreme, or an array empty or long
	WrongTag   Mutation = "wrong tag"    // replace a constant by another, or by a near miss
	Recase     Mutation = "recase"       // change the case of a member's name
	Graft      Mutation = "graft"        // put a part of the donor in the same place
)

// Mutations returns every mutation.
func Mutations() []Mutation {
	return []Mutation{Drop, Null, Retype, OutOfRange, WrongTag, Recase, Graft}
}

var (
	extremes = []json.Number{"-1", "-1e-400", "2", "1.5", "1.00000000000000000001", "0.99999999999999999999", "1e400",
		"9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809", "1e30"}
	ofEachKind = []any{true, json.Number("1"), json.Number("0.5"), "", "1", []any{}, []any{"a"}, map[string]any{}}
)

// Mutate returns a copy of value with one mutation, and reports whether value
// had a place for it. Only [Graft] uses the donor: given a value of the same
// definition in another version of the schema, it brings in that version's
// members and union arms.
func (g *Generator) Mutate(m Mutation, value, donor any) (mutant any, ok bool) {
	mutant = clone(value)
	if m == Graft {
		return g.graft(mutant, donor), true
	}
	places := placesIn(nil, place{value: mutant, set: func(v any) { mutant = v }})
	for _, i := range g.rand.Perm(len(places)) {
		if g.mutate(m, places[i]) {
			return mutant, true
		}
	}
	return nil, false
}

// A place is one part of a value, with the means to change it.
type place struct {
	value  any
	set    func(any)
	remove func()         // nil at the root
	object map[string]any // that of a member
	name   string
}

func placesIn(places []place, at place) []place {
	places = append(places, at)
	switch value := at.value.(type) {
	case []any:
		for i, item := range value {
			places = placesIn(places, place{value: item, set: func(v any) { value[i] = v }, remove: func() { at.set(slices.Delete(value, i, i+1)) }})
		}
	case map[string]any:
		for _, name := range jsonvalue.Names(value) {
			places = placesIn(places, place{value[name], func(v any) { value[name] = v }, func() { delete(value, name) }, value, name})
		}
	}
	return places
}

// mutate reports whether the mutation suits the place, and if so makes it.
func (g *Generator) mutate(m Mutation, at place) bool {
	_, isNumber := at.value.(json.Number)
	array, _ := at.value.([]any)
	text, isText := at.value.(string)
	_, isTag := slices.BinarySearch(g.doc.tags, text)
	switch {
	case m == Drop && at.remove != nil:
		at.remove()
	case m == Null && at.value != nil:
		at.set(nil)
	case m == Retype:
		at.set(clone(g.other(ofEachKind, func(v any) bool { return reflect.TypeOf(v) == reflect.TypeOf(at.value) })))
	case m == OutOfRange && isNumber:
		at.set(pick(g, extremes))
	case m == OutOfRange && len(array) > 0:
		at.set(clone(slices.Repeat(array[:1], g.extremeLength(array[0]))))
	case m == WrongTag && isText && isTag:
		tags := []any{pick(g, g.doc.tags), pick(g, g.doc.tags), strings.ToUpper(text), text + " "}
		at.set(g.other(tags, func(v any) bool { return v == text }))
	case m == Recase && strings.ToUpper(at.name) != at.name:
		at.remove()
		at.object[strings.ToUpper(at.name)] = at.value
	default:
		return false
	}
	return true
}

func (g *Generator) other(choices []any, isSame func(any) bool) any {
	return pick(g, slices.DeleteFunc(slices.Clone(choices), isSame))
}

// extremeLength keeps long arrays of large items rare: they only cost time.
func (g *Generator) extremeLength(item any) int {
	if _, small := item.(string); small && g.chance(2) || g.chance(32) {
		return 100 + g.rand.IntN(2)
	}
	return 0
}

// graft follows a random path that value and donor share, and at its end puts
// the donor's part in place of the value's.
func (g *Generator) graft(value, donor any) any {
	switch from := donor.(type) {
	case []any:
		if to, _ := value.([]any); len(to) > 0 && len(from) > 0 {
			i := g.rand.IntN(len(to))
			to[i] = g.graft(to[i], pick(g, from))
			return to
		}
	case map[string]any:
		if to, ok := value.(map[string]any); ok && len(from) > 0 && !g.chance(4) {
			name := pick(g, jsonvalue.Names(from))
			to[name] = g.graft(to[name], from[name])
			return to
		}
	}
	return clone(donor)
}

func clone(value any) any {
	switch value := value.(type) {
	case []any:
		array := make([]any, len(value))
		for i, item := range value {
			array[i] = clone(item)
		}
		return array
	case map[string]any:
		object := make(map[string]any, len(value))
		for name, member := range value {
			object[name] = clone(member)
		}
		return object
	}
	return value
}
