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
	plan    plan
	found   []finding // what is wrong by the table rather than by a schema
}

// A plan says which definitions hold for a value and its parts. It goes by name,
// so that it can be read in other revisions too.
type plan struct {
	names   []string
	fixed   []*jsonschema.Schema // these hold in the subject's own revision only
	members map[string]*plan
	items   []*plan
}

func (p *plan) require(definition string) {
	if definition != "" { // a row that a user added may have no schema
		p.names = append(p.names, definition)
	}
}

func (p *plan) member(name string) *plan {
	if p.members == nil {
		p.members = map[string]*plan{}
	}
	if p.members[name] == nil {
		p.members[name] = &plan{}
	}
	return p.members[name]
}

// schema joins the plan into one schema. In the subject's own revision every
// name must exist; in another, those that do not are left out.
func (p *plan) schema(c *catalog, own bool) (*jsonschema.Schema, error) {
	s := &jsonschema.Schema{DraftVersion: 2020, Properties: map[string]*jsonschema.Schema{}}
	if own {
		s.AllOf = append(s.AllOf, p.fixed...)
	}
	for _, name := range p.names {
		if own || c.definitions[name] != nil {
			definition, err := c.definition(name)
			if err != nil {
				return nil, err
			}
			s.AllOf = append(s.AllOf, definition)
		}
	}
	var err error
	for name, member := range p.members {
		if s.Properties[name], err = member.schema(c, own); err != nil {
			return nil, err
		}
	}
	s.PrefixItems = make([]*jsonschema.Schema, len(p.items))
	for i, item := range p.items {
		if s.PrefixItems[i], err = item.schema(c, own); err != nil {
			return nil, err
		}
	}
	return s, nil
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
	return &subject{catalog: c, root: doc.Root}, nil
}

func (s *subject) validate() error {
	schema, err := s.plan.schema(s.catalog, true)
	if err != nil {
		return err
	}
	if tree, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(s.root)); failed {
		s.found = collect(s.found, tree)
	}
	if len(s.found) == 0 {
		return nil
	}
	return report(s.found, s.root)
}
