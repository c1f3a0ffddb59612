package validate

import (
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
)

// A subject is a parsed value or frame, and what it is held to.
type subject struct {
	catalog *catalog
	root    any
	plan    *plan
	found   []finding // what is wrong by the table rather than by a schema
}

// A plan is a schema made for one subject, out of the definitions that hold for
// it and for its parts.
type plan = jsonschema.Schema

func newPlan() *plan {
	return &plan{DraftVersion: 2020, Properties: map[string]*plan{}}
}

// memberPlan adds a plan for one member.
func memberPlan(p *plan, name string) *plan {
	p.Properties[name] = newPlan()
	return p.Properties[name]
}

// require adds a definition to a plan. A row that a user added may name none.
func (c *catalog) require(p *plan, name string) error {
	if name == "" {
		return nil
	}
	definition, err := c.definition(name)
	if err == nil {
		p.AllOf = append(p.AllOf, definition)
	}
	return err
}

func newSubject(rev eras.Revision, data []byte) (*subject, error) {
	c, err := catalogOf(rev)
	if err != nil {
		return nil, err
	}
	doc, err := parse(data, "ValueDepth", defaultValueDepth)
	if err != nil {
		return nil, err
	}
	return &subject{catalog: c, root: doc.Root, plan: newPlan()}, nil
}

func (s *subject) validate() error {
	if tree, failed := errors.AsType[*jsonschema.ValidationError](s.plan.Validate(s.root)); failed {
		s.found = collect(s.found, tree)
	}
	if len(s.found) == 0 {
		return nil
	}
	return report(s.found, s.root)
}
