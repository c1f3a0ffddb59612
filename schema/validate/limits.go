package validate

import (
	"cmp"
	"time"
)

// Limits bound what a tool's schema, which often comes from a stranger, may
// cost. A field that is zero takes its default. Passing one is a [*LimitError].
type Limits struct {
	SchemaBytes int // the schema's length; 1 MiB
	SchemaDepth int // the nesting of its JSON; 128
	Subschemas  int // the objects, arrays and booleans in it; 10,000

	ValueDepth int // the nesting of a value to validate; 512
	// Steps bounds the work and memory of one validation; 1,000,000. Applying a
	// subschema to a value is a step, and so is each member, item or enum value
	// that it visits. Steps count for more in a deeply nested value.
	Steps int
	// Time bounds one validation, patterns included; 2 s.
	Time time.Duration

	_ [0]func() // not comparable, so that it can gain any field
}

const defaultValueDepth = 512

func (l Limits) withDefaults() Limits {
	return Limits{
		SchemaBytes: cmp.Or(l.SchemaBytes, 1<<20),
		SchemaDepth: cmp.Or(l.SchemaDepth, 128),
		Subschemas:  cmp.Or(l.Subschemas, 10_000),
		ValueDepth:  cmp.Or(l.ValueDepth, defaultValueDepth),
		Steps:       cmp.Or(l.Steps, 1_000_000),
		Time:        cmp.Or(l.Time, 2*time.Second),
	}
}

// countSubschemas counts all that could be or list a subschema, since "$ref" may point
// anywhere in a document.
func countSubschemas(value any) (n int) {
	switch value := value.(type) {
	case bool:
		n++
	case []any:
		n++
		for _, item := range value {
			n += countSubschemas(item)
		}
	case map[string]any:
		n++
		for _, member := range value {
			n += countSubschemas(member)
		}
	}
	return n
}
