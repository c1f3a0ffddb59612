package validate

import (
	"cmp"
	"time"

	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// Limits bound what a tool's schema, which often comes from a stranger, may
// cost. A field that is zero takes its default. Passing one is a [*LimitError].
type Limits struct {
	SchemaBytes int // the schema's length; 1 MiB
	SchemaDepth int // the nesting of its JSON; 128
	Subschemas  int // the objects, arrays and booleans in it; 10,000

	ValueDepth int // the nesting of a value to validate; 512
	// Steps bounds the work and memory of one validation; 1,000,000. Applying a
	// subschema to a value is a step, and so is each member or item that it visits.
	// A large value is allowed as many again for each 256 KiB, but not to have its
	// faults worded.
	Steps int
	// Time bounds one validation, patterns included; 2 s. Compiling is bounded by
	// the schema's size, or where that is not enough by this, but at least 2 s.
	Time time.Duration

	_ [0]func() // not comparable, so that it can gain any field
}

const (
	defaultValueDepth = 512
	maxValueDepth     = 10_000 // as in encoding/json
)

func (l Limits) withDefaults() Limits {
	return Limits{
		SchemaBytes: cmp.Or(l.SchemaBytes, toolschema.DefaultBytes),
		SchemaDepth: cmp.Or(l.SchemaDepth, toolschema.DefaultDepth),
		Subschemas:  cmp.Or(l.Subschemas, toolschema.DefaultSubschemas),
		ValueDepth:  min(cmp.Or(l.ValueDepth, defaultValueDepth), maxValueDepth),
		Steps:       cmp.Or(l.Steps, 1_000_000),
		Time:        cmp.Or(l.Time, 2*time.Second),
	}
}

// messageLimits are for the protocol's own schemas, which only a value can make costly.
var messageLimits = Limits{Time: 10 * time.Second}.withDefaults()
