package validate

import (
	"bytes"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
)

// A subject is a well-formed value or frame, and what it is held to.
type subject struct {
	catalog *catalog
	text    []byte
	schema  *jsonschema.Schema
	found   []finding // what is wrong by the table rather than by a schema
}

// newSchema starts a schema for one subject, to be made of the definitions that apply to it.
func newSchema() *jsonschema.Schema {
	return &jsonschema.Schema{DraftVersion: 2020, Properties: map[string]*jsonschema.Schema{}}
}

// memberSchema adds a schema for one member.
func memberSchema(p *jsonschema.Schema, name string) *jsonschema.Schema {
	p.Properties[name] = newSchema()
	return p.Properties[name]
}

// require adds a definition to a schema. A row that a user added may name none.
func (c *catalog) require(p *jsonschema.Schema, name string) error {
	if name == "" {
		return nil
	}
	definition, err := c.definition(name)
	if err == nil {
		p.AllOf = append(p.AllOf, definition)
	}
	return err
}

func newSubject(rev eras.Revision, data []byte) (s *subject, err error) {
	c, err := catalogOf(rev)
	if err != nil {
		return nil, err
	}
	v := startValidation(&messageLimits, nil, data)
	defer v.finish(&err)
	if err := v.checkText(); err != nil {
		return nil, err
	}
	return &subject{catalog: c, text: bytes.TrimSpace(data), schema: newSchema()}, nil
}

func (s *subject) validate() (err error) {
	v := startValidation(&messageLimits, nil, s.text)
	defer v.finish(&err)
	v.found = s.found
	v.findFaults(s.schema, nil)
	return v.verdict()
}
