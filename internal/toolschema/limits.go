package toolschema

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// The default limits on a schema's text, which its reader applies.
const (
	DefaultBytes = 1 << 20
	DefaultDepth = 128
)

// Values of [Limits.Subschemas].
const (
	DefaultSubschemas = 10_000
	TrustedSubschemas = 1 << 20 // for a program's own schemas
)

// Limits bound the cost of compiling. A field that is zero takes its default.
type Limits struct {
	Subschemas int           // the objects, arrays and booleans in the schema
	Time       time.Duration // for a schema whose size does not bound its cost; never less than 2 s
}

// A LimitError is a schema that would cost too much to compile.
type LimitError struct{ Limit, Detail string }

func (e *LimitError) Error() string {
	return fmt.Sprintf("is past the %s limit: %s", e.Limit, e.Detail)
}

func pastLimit(limit, format string, args ...any) *LimitError {
	return &LimitError{Limit: limit, Detail: fmt.Sprintf(format, args...)}
}

// The compiler keeps, copies and compares the location of every subschema and the
// path of every value at fault, and searches all ids for each subschema. These
// bound their sums, for each subschema allowed.
const (
	locationBytes   = 160
	pathTokens      = 200
	subschemasPerID = 10
)

// check refuses a document that is too large. Size bounds the cost of most, and
// so no busy machine makes them fail. For the others it returns the time to allow.
func (l Limits) check(m *measure) (allowed time.Duration, err error) {
	most := cmp.Or(l.Subschemas, DefaultSubschemas)
	scale := int64(min(max(most, DefaultSubschemas), 1<<30))
	switch {
	case m.subschemas > most:
		return 0, pastLimit("Subschemas", "the schema has %d objects, arrays, booleans and misplaced values, more than %d", m.subschemas, most)
	case m.locationBytes > scale*locationBytes:
		return 0, pastLimit("Subschemas", "the pointers and ids of the subschemas add up to more than %d bytes", scale*locationBytes)
	case m.pathTokens > scale*pathTokens:
		return 0, pastLimit("Subschemas", "the depths of the schema's values add up to more than %d", scale*pathTokens)
	case m.ids > scale/subschemasPerID:
		return 0, pastLimit("Subschemas", "the schema has %d ids, more than %d", m.ids, scale/subschemasPerID)
	}
	// For a reference to a place that its dialect does not know, the compiler copies all that it has.
	if m.oldDraft {
		m.otherRefs += m.defsRefs
	}
	if m.otherRefs <= 4 && m.patternBytes <= maxPatternBytes {
		return math.MaxInt64, nil
	}
	// Its time is quadratic, so whoever allows more subschemas allows more time.
	size := min(max(float64(m.subschemas)/DefaultSubschemas, 1), 1000)
	return max(l.Time, time.Duration(size*size*float64(2*time.Second))), nil
}

type measure struct {
	subschemas, patternBytes       int
	locationBytes, pathTokens, ids int64
	defsRefs, otherRefs            int // by a pointer into "$defs", and to elsewhere than "definitions"
	oldDraft                       bool
}

// A position is where a value stands in the document.
type position struct {
	depth, locationBytes int
	name, parent         string // of the member or item, and of what holds it
}

func (p position) child(name string) position {
	return position{depth: p.depth + 1, locationBytes: p.locationBytes + 1 + len(name), name: name, parent: p.name}
}

// add counts all that could be or list a subschema, since "$ref" may point anywhere.
func (m *measure) add(value any, at position) {
	m.pathTokens += int64(at.depth)
	if at.parent == "patternProperties" {
		m.patternBytes += patternWeight(at.name)
	}
	switch value := value.(type) {
	case bool:
	case []any:
		for i, item := range value {
			m.add(item, at.child(strconv.Itoa(i)))
			if isMisplaced(item, i, at) {
				m.subschemas++
			}
		}
	case map[string]any:
		for _, keyword := range []string{"$id", "id"} {
			if id, ok := value[keyword].(string); ok {
				at.locationBytes += len(id)
				m.ids++
			}
		}
		for name, member := range value {
			m.add(member, at.child(name))
		}
	default:
		if text, ok := value.(string); ok {
			m.addString(text, at.name)
		}
		if !holdsSchema[at.name] && !holdsSchemas[at.parent] {
			return
		}
	}
	m.subschemas++
	m.locationBytes += int64(at.locationBytes)
}

// isMisplaced reports whether an item of a list of names, types or item schemas is likely to be a
// fault, which costs as much as a subschema.
func isMisplaced(item any, index int, list position) bool {
	const types = 7
	_, isString := item.(string)
	_, isObject := item.(map[string]any)
	listsNames := list.name == "required" || list.parent == "dependentRequired" || list.parent == "dependencies"
	return listsNames && !isString || list.name == "type" && index >= types || list.name == "items" && !isObject
}

func (m *measure) addString(text, keyword string) {
	switch keyword {
	case "pattern":
		m.patternBytes += patternWeight(text)
	case "$schema":
		m.oldDraft = m.oldDraft || strings.Contains(text, "/draft-0")
	case "$ref", "$dynamicRef", "$recursiveRef":
		switch pointer, _ := Pointer(text); pointer[:strings.LastIndex(pointer, "/")+1] {
		case "", "/definitions/":
		case "/$defs/":
			m.defsRefs++
		default:
			m.otherRefs++
		}
	}
}

// The keywords whose items, members or value must be a schema.
var (
	holdsSchemas = map[string]bool{
		"allOf": true, "anyOf": true, "oneOf": true, "prefixItems": true,
		"properties": true, "patternProperties": true, "dependencies": true, "dependentSchemas": true, "$defs": true, "definitions": true,
	}
	holdsSchema = map[string]bool{
		"not": true, "if": true, "then": true, "else": true, "items": true, "contains": true, "propertyNames": true, "contentSchema": true,
		"additionalItems": true, "additionalProperties": true, "unevaluatedItems": true, "unevaluatedProperties": true,
	}
)
