package toolschema

import (
	"cmp"
	"fmt"
	"strconv"
	"time"
)

// DefaultSubschemas is the default of [Limits.Subschemas].
const DefaultSubschemas = 10_000

// Limits bound the cost of compiling. A field that is zero takes its default.
type Limits struct {
	Subschemas int           // the objects, arrays and booleans in the schema
	Time       time.Duration // never less than 2 s
}

// A LimitError is a schema that would cost too much to compile.
type LimitError struct{ Limit, Detail string }

func (e *LimitError) Error() string {
	return fmt.Sprintf("is past the %s limit: %s", e.Limit, e.Detail)
}

func pastLimit(limit, format string, args ...any) *LimitError {
	return &LimitError{Limit: limit, Detail: fmt.Sprintf(format, args...)}
}

// The compiler keeps, copies and compares the location of every subschema, and
// the path of every value at fault. These bound their sum, for each subschema allowed.
const (
	locationBytes = 400
	pathTokens    = 200
)

// check measures a document, and returns the time that compiling it may take.
func (l Limits) check(document any) (time.Duration, error) {
	var m measure
	m.add(document, position{})
	most := cmp.Or(l.Subschemas, DefaultSubschemas)
	scale := int64(min(max(most, DefaultSubschemas), 1<<30))
	switch {
	case m.subschemas > most:
		return 0, pastLimit("Subschemas", "the schema has %d objects, arrays and booleans, more than %d", m.subschemas, most)
	case m.locationBytes > scale*locationBytes:
		return 0, pastLimit("Subschemas", "the pointers and ids of its subschemas add up to more than %d bytes", scale*locationBytes)
	case m.pathTokens > scale*pathTokens:
		return 0, pastLimit("Subschemas", "the depths of the schema's values add up to more than %d", scale*pathTokens)
	}
	// The compiler's time is quadratic, so whoever allows more subschemas allows more time.
	size := min(max(float64(m.subschemas)/DefaultSubschemas, 1), 1000)
	return max(l.Time, time.Duration(size*size*float64(2*time.Second))), nil
}

type measure struct {
	subschemas                int
	locationBytes, pathTokens int64
}

// A position is where a value stands in the document.
type position struct {
	depth, locationBytes int
	wantsSchema          bool   // by its keyword, whatever the value is
	keyword              string // the member that holds it
}

func (p position) child(name string, wantsSchema bool) position {
	return position{depth: p.depth + 1, locationBytes: p.locationBytes + 1 + len(name), wantsSchema: wantsSchema, keyword: name}
}

// add counts all that could be or list a subschema, since "$ref" may point anywhere.
func (m *measure) add(value any, at position) {
	m.pathTokens += int64(at.depth)
	switch value := value.(type) {
	case bool:
	case []any:
		for i, item := range value {
			m.add(item, at.child(strconv.Itoa(i), listsSchemas[at.keyword]))
		}
	case map[string]any:
		for _, keyword := range []string{"$id", "id"} {
			id, _ := value[keyword].(string)
			at.locationBytes += len(id)
		}
		for name, member := range value {
			m.add(member, at.child(name, namesSchemas[at.keyword] || holdsSchema[name]))
		}
	default:
		if !at.wantsSchema {
			return
		}
	}
	m.subschemas++
	m.locationBytes += int64(at.locationBytes)
}

// The keywords whose items, members or value must be a schema.
var (
	listsSchemas = map[string]bool{"allOf": true, "anyOf": true, "oneOf": true, "items": true, "prefixItems": true}
	namesSchemas = map[string]bool{"properties": true, "patternProperties": true, "dependencies": true, "dependentSchemas": true, "$defs": true, "definitions": true}
	holdsSchema  = map[string]bool{
		"not": true, "if": true, "then": true, "else": true, "items": true, "contains": true, "propertyNames": true, "contentSchema": true,
		"additionalItems": true, "additionalProperties": true, "unevaluatedItems": true, "unevaluatedProperties": true,
	}
)
