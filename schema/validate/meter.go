package validate

import (
	"runtime"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A meter is the reference's form of a tool's schema, with a hook in every
// subschema that charges a budget. The reference has no other way to be stopped,
// and the hooks no way to tell their caller, so a meter serves one validation at a time.
type meter struct {
	byLocation map[string]*jsonschema.Schema
	budget     *budget
	// tracksEvaluated says that the reference may list a value's members or items for each subschema.
	tracksEvaluated bool
}

// newMeter compiles the schema, and shows it to inspect before the hooks change it.
func (s *Schema) newMeter(inspect func(root *jsonschema.Schema)) (*meter, error) {
	m := &meter{byLocation: map[string]*jsonschema.Schema{}}
	limits := toolschema.Limits{Subschemas: s.limits.Subschemas, Time: s.limits.Time}
	root, subschemas, err := limits.Compile(s.document, func(source string) (jsonschema.Regexp, error) {
		p, err := s.pattern(source)
		return meteredPattern{p, m}, err
	})
	if err != nil {
		return nil, explainSchema(err, s.document)
	}
	inspect(root)
	m.tracksEvaluated = slices.ContainsFunc(subschemas, func(s *jsonschema.Schema) bool {
		return s.UnevaluatedProperties != nil || s.UnevaluatedItems != nil
	})
	for _, subschema := range subschemas {
		m.byLocation[subschema.Location] = subschema
		m.hook(subschema)
	}
	return m, nil
}

func (s *Schema) takeMeter() (*meter, error) {
	if m := s.idle.take(); m != nil {
		return m, nil
	}
	return s.newMeter(func(*jsonschema.Schema) {})
}

func (s *Schema) returnMeter(m *meter) {
	m.budget = nil
	s.idle.put(m)
}

// idleMeters are up to one for each processor. They are not in a channel, which
// would tie a Schema to the testing/synctest bubble that first used it.
type idleMeters struct {
	mu     sync.Mutex
	meters []*meter
}

func (idle *idleMeters) take() (m *meter) {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	if last := len(idle.meters) - 1; last >= 0 {
		m, idle.meters = idle.meters[last], idle.meters[:last]
	}
	return m
}

func (idle *idleMeters) put(m *meter) {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	if len(idle.meters) < runtime.GOMAXPROCS(0) {
		idle.meters = append(idle.meters, m)
	}
}

// hook meters one subschema. The hook is its format, which the reference checks
// before all that can be costly but "integer", "const" and "enum"; so those move
// inside the hook. Formats are thereby never asserted, in any dialect.
func (m *meter) hook(s *jsonschema.Schema) {
	if s.DraftVersion < 2019 && s.Ref != nil {
		s.Const = nil // these drafts ignore all that is beside "$ref"
	}
	cost, passes := fixedCost(s), 1
	if m.tracksEvaluated {
		passes += len(s.AllOf) + len(s.AnyOf) + len(s.OneOf) + len(s.DependentSchemas) + len(s.Dependencies)
	}
	var checks []func(any) error
	if s.Types != nil && slices.Contains(s.Types.ToStrings(), "integer") {
		checks = append(checks, (&jsonschema.Schema{Types: s.Types}).Validate)
		s.Types = nil
	}
	if s.Const != nil {
		checks = append(checks, m.among([]any{*s.Const}, &kind.Const{Want: *s.Const}))
	}
	if s.Enum != nil {
		checks = append(checks, m.among(s.Enum.Values, &kind.Enum{Want: s.Enum.Values}))
	}
	s.Const, s.Enum = nil, nil
	s.Format = &jsonschema.Format{Validate: func(value any) error {
		m.budget.spend(cost + passes*sizeCost(value))
		for _, check := range checks {
			if err := check(value); err != nil {
				return err
			}
		}
		return nil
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

// among replaces the reference's "const" and "enum", which parse every number
// again for each comparison.
func (m *meter) among(values []any, failure jsonschema.ErrorKind) func(any) error {
	var keys map[string]bool
	return func(value any) error {
		if keys == nil {
			keys = make(map[string]bool, len(values))
			for _, allowed := range values {
				keys[jsonvalue.Key(allowed)] = true
			}
		}
		key := jsonvalue.Key(value)
		m.budget.spend(len(key) / bytesPerStep)
		if keys[key] {
			return nil
		}
		m.budget.spend(len(values) / 16) // a union's report merges them
		return &jsonschema.ValidationError{ErrorKind: failure}
	}
}

// fixedCost is the work of applying s to any value. It includes a step for each
// subschema, since one that fails on "type" never reaches its own hook.
func fixedCost(s *jsonschema.Schema) int {
	cost := 1 + len(s.Required) + len(s.AllOf) + len(s.AnyOf) + len(s.OneOf) + len(s.DependentSchemas)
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

// uniqueItems replaces the reference's, which takes quadratic time on items that
// are made to collide in its hash.
type uniqueItems struct{ meter *meter }

func (u uniqueItems) Validate(ctx *jsonschema.ValidatorContext, value any) {
	items, _ := value.([]any)
	seen := make(map[string]int, len(items))
	for i, item := range items {
		key := jsonvalue.Key(item)
		u.meter.budget.spend(len(key) / bytesPerStep)
		if first, repeated := seen[key]; repeated {
			ctx.AddError(&kind.UniqueItems{Duplicates: [2]int{first, i}})
			return
		}
		seen[key] = i
	}
}

// propertyNames replaces the reference's, whose errors share their path with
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
