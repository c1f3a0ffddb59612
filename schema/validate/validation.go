package validate

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/schema/validate/internal/plan"
)

// A validation is the check of one text. It runs a plan over the text, and gives
// the reference, jsonschema/v6, trees of the parts that the plan cannot accept.
type validation struct {
	budget
	text    []byte
	checker plan.Checker
	runes   []rune // a pattern's input

	schema *Schema // nil for the protocol's schemas, which run with no meter
	meter  *meter  // taken when first needed
	last   answer

	found   []finding
	omitted int
}

// An answer is the reference's on a part of the text. The last is kept, since a
// part that it refuses is asked about again, for the faults.
type answer struct {
	schema  *jsonschema.Schema
	value   []byte
	tree    any
	verdict error
}

var validations = sync.Pool{New: func() any { return new(validation) }}

// maxUnmeteredTree bounds the reference's work where no meter does: under the
// protocol's schemas, that work is proportional to the tree.
const maxUnmeteredTree = 100_000

func startValidation(limits *Limits, schema *Schema, text []byte) *validation {
	v := validations.Get().(*validation)
	v.budget = budget{limits: limits, steps: limits.Steps, tree: maxUnmeteredTree}
	v.maxPlanSteps = float64(limits.Steps) * (1 + float64(len(text))/bytesPerAllowance)
	if schema != nil {
		v.tree = max(limits.Steps, messageLimits.Steps)
	}
	v.text, v.schema = text, schema
	v.checker.Reset(v, text, limits.ValueDepth)
	return v
}

// finish must be deferred. It turns a spent budget into the error.
func (v *validation) finish(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *LimitError:
		*err = cause
	default:
		panic(cause)
	}
	if v.meter != nil {
		v.schema.returnMeter(v.meter)
	}
	if cap(v.runes) > 1<<16 {
		v.runes = nil
	}
	v.checker.Reset(nil, nil, 0)
	v.limits, v.text, v.schema, v.meter = nil, nil, nil, nil
	v.last, v.found, v.omitted = answer{}, nil, 0
	validations.Put(v)
}

// checkText refuses text that is not one unambiguous value.
func (v *validation) checkText() error {
	if v.isLarge() && v.checker.WellFormed() {
		return nil
	}
	if err := jsonvalue.Check(v.text, v.limits.ValueDepth); err != nil {
		return explainText(err, "ValueDepth", v.limits.ValueDepth)
	}
	return nil
}

// isLarge reports whether the text is too long to give to the reference whole.
func (v *validation) isLarge() bool { return len(v.text) > 4<<10 }

// findFaults notes the faults of a well-formed text. p is root's plan, or nil to have one made.
func (v *validation) findFaults(root *jsonschema.Schema, p *plan.Plan) {
	if !v.isLarge() {
		v.explain(nil, root, v.text)
		return
	}
	if p == nil {
		p = plan.Compile(root)
	}
	v.checker.Locate(p, v.addFailure)
}

func (v *validation) addFailure(f plan.Failure) {
	switch required, isRequired := f.Kind.(*kind.Required); {
	case len(v.found) >= maxFaults && isRequired:
		v.omitted += len(required.Missing)
	case len(v.found) >= maxFaults:
		v.omitted++
	case f.Kind != nil:
		v.addFaults(f.Path(), &jsonschema.ValidationError{ErrorKind: f.Kind}, nil)
	default:
		v.explain(f.Path(), f.Schema, f.Value)
	}
}

// explain notes what the reference finds wrong with a value at path.
func (v *validation) explain(path []string, s *jsonschema.Schema, value []byte) {
	a := v.askReference(s, value)
	v.addFaults(path, a.verdict, a.tree)
}

func (v *validation) askReference(s *jsonschema.Schema, value []byte) answer {
	v.checkClock()
	if v.last.schema == s && bytes.Equal(v.last.value, value) {
		return v.last
	}
	doc, err := jsonvalue.ParseUpTo(value, v.limits.ValueDepth, v.tree)
	if err != nil {
		panic(explainText(err, "ValueDepth", v.limits.ValueDepth)) // a limit, as the text is well formed
	}
	v.tree -= doc.Size
	v.rate = 1 + doc.Depth/16 // each failure copies its path, so work costs more memory at depth
	v.last = answer{s, value, doc.Root, v.metered(s).Validate(doc.Root)}
	return v.last
}

// metered returns this validation's own copy of a subschema.
func (v *validation) metered(s *jsonschema.Schema) *jsonschema.Schema {
	if v.schema == nil || s.Bool != nil {
		return s
	}
	if v.meter == nil {
		m, err := v.schema.takeMeter()
		if err != nil {
			panic(err) // a limit, as the schema has compiled before
		}
		v.meter, m.budget = m, &v.budget
	}
	return cmp.Or(v.meter.byLocation[s.Location], s) // one that is missing has no keyword
}

// Accepts implements [plan.Reference].
func (v *validation) Accepts(s *jsonschema.Schema, value []byte) bool {
	return v.askReference(s, value).verdict == nil
}

// Matches implements [plan.Reference].
func (v *validation) Matches(re jsonschema.Regexp, text []byte) bool {
	p, isOurs := re.(meteredPattern)
	if !isOurs { // an extension's, which takes linear time
		return re.MatchString(string(text))
	}
	v.runes = slices.Grow(v.runes[:0], len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		v.runes, text = append(v.runes, r), text[size:]
	}
	return p.match(&v.budget, v.runes)
}
