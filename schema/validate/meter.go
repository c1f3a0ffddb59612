package validate

import (
	"errors"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A meter is a compiled schema that accounts for its own work, and so runs one
// validation at a time. The validator has no way to be cancelled: the meter
// hooks into every subschema, and unwinds with a panic that run recovers.
type meter struct {
	root   *jsonschema.Schema
	limits Limits

	left     int // steps
	rate     int // the steps that one unit of work costs
	deadline time.Time
}

func (m *meter) run(doc jsonvalue.Document) (err error) {
	// Each failure copies its path, so work costs more memory at depth.
	m.left, m.rate = m.limits.Steps, 1+doc.Depth/16
	m.deadline = time.Now().Add(m.limits.Time)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *LimitError:
			err = cause
		default:
			panic(cause)
		}
	}()
	return m.root.Validate(doc.Root)
}

// spend accounts for work, and returns the time that is left.
func (m *meter) spend(work int) time.Duration {
	m.left -= work * m.rate
	if m.left < 0 {
		panic(pastLimit("Steps", "validation needs more than %d steps", m.limits.Steps))
	}
	remaining := time.Until(m.deadline)
	if remaining <= 0 {
		panic(pastLimit("Time", "validation needs more than %v", m.limits.Time))
	}
	return remaining
}

// attach meters one subschema. The hook is its format, which the validator
// checks before all that can be costly but "const" and "enum"; so those two move
// inside the hook. Formats are thereby never asserted, in any dialect.
func (m *meter) attach(s *jsonschema.Schema) {
	if s.DraftVersion < 2019 && s.Ref != nil {
		s.Const = nil // draft-07 ignores all that is beside "$ref"
	}
	cost := fixedCost(s)
	var deferred *jsonschema.Schema
	if s.Const != nil || s.Enum != nil {
		deferred = &jsonschema.Schema{Const: s.Const, Enum: s.Enum}
		s.Const, s.Enum = nil, nil
	}
	s.Format = &jsonschema.Format{Validate: func(value any) error {
		m.spend(cost + sizeCost(value))
		if deferred == nil {
			return nil
		}
		return deferred.Validate(value)
	}}
	if s.UniqueItems {
		s.UniqueItems = false
		s.Extensions = append(s.Extensions, uniqueItems{m})
	}
	if s.PropertyNames != nil {
		s.Extensions = append(s.Extensions, propertyNames{s.PropertyNames})
		s.PropertyNames = nil
	}
}

// fixedCost is the work of applying s to any value. It includes a step for each
// subschema, since one that fails on "type" never reaches its own hook.
func fixedCost(s *jsonschema.Schema) int {
	cost := 1 + len(s.Required) + len(s.AllOf) + len(s.AnyOf) + len(s.OneOf) + len(s.DependentSchemas)
	if s.Enum != nil {
		cost += len(s.Enum.Values) / 16 // a comparison is far cheaper than a subschema
	}
	for _, names := range s.DependentRequired {
		cost += 1 + len(names)
	}
	for _, dependency := range s.Dependencies {
		names, _ := dependency.([]string)
		cost += 1 + len(names)
	}
	return cost
}

const bytesPerStep = 256

func sizeCost(value any) int {
	switch value := value.(type) {
	case map[string]any:
		return len(value)
	case []any:
		return len(value)
	case string:
		return len(value) / bytesPerStep
	}
	return 0
}

// uniqueItems replaces the validator's, which takes quadratic time on items that
// are made to collide in its hash.
type uniqueItems struct{ meter *meter }

func (u uniqueItems) Validate(ctx *jsonschema.ValidatorContext, value any) {
	items, _ := value.([]any)
	seen := make(map[string]int, len(items))
	for i, item := range items {
		key := jsonvalue.Key(item)
		u.meter.spend(len(key) / bytesPerStep)
		if first, repeated := seen[key]; repeated {
			ctx.AddError(&kind.UniqueItems{Duplicates: [2]int{first, i}})
			return
		}
		seen[key] = i
	}
}

// propertyNames replaces the validator's, whose errors share their path with
// later values and so can name the wrong place.
type propertyNames struct{ schema *jsonschema.Schema }

func (p propertyNames) Validate(ctx *jsonschema.ValidatorContext, value any) {
	object, _ := value.(map[string]any)
	for _, name := range jsonvalue.Names(object) {
		if p.schema.Validate(name) != nil {
			ctx.AddError(&kind.PropertyNames{Property: name})
		}
	}
}

// A pattern is an ECMA-262 regular expression on a meter's clock.
type pattern struct {
	*regexp2.Regexp
	meter *meter
}

func (m *meter) compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := toolschema.Regexp(source)
	if err != nil {
		return nil, err
	}
	return &pattern{re, m}, nil
}

func (p *pattern) MatchString(text string) bool {
	p.MatchTimeout = p.meter.spend(1 + sizeCost(text))
	matched, err := p.Regexp.MatchString(text)
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		panic(pastLimit("Time", "the pattern %s needs more than %v", peertext.Quote(p.String()), p.meter.limits.Time))
	case err != nil:
		panic(pastLimit("Steps", "the pattern %s backtracks too far", peertext.Quote(p.String())))
	}
	return matched
}
