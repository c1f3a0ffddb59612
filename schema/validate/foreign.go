package validate

import (
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A shape is all the subschemas that one revision applies to one value.
type shape []*jsonschema.Schema

// A comparison walks a value through every revision's schema at once.
type comparison struct {
	revisions []eras.Revision
	own       int // index of the subject's revision
	opaque    map[*jsonschema.Schema]bool
	found     []Foreign
}

func (s *subject) foreign() ([]Foreign, error) {
	c := comparison{revisions: eras.All(), opaque: s.catalog.opaque}
	c.own = slices.Index(c.revisions, s.catalog.revision)
	shapes := make([]shape, len(c.revisions))
	for i, rev := range c.revisions {
		catalog, err := catalogOf(rev)
		if err != nil {
			return nil, err
		}
		root, err := s.plan.schema(catalog, i == c.own)
		if err != nil {
			return nil, err
		}
		shapes[i] = shape{root}
	}
	c.walk(s.root, nil, shapes)
	return c.found, nil
}

func (c *comparison) walk(value any, path []string, shapes []shape) {
	object, _ := value.(map[string]any)
	array, _ := value.([]any)
	if len(object)+len(array) == 0 || slices.ContainsFunc(shapes[c.own], func(s *jsonschema.Schema) bool { return c.opaque[s] }) {
		return
	}
	shapes = each(shapes, func(s shape) shape { return s.expand(value) })
	if len(shapes[c.own]) == 0 {
		return // the revision has no arm for the value, so nothing to compare
	}
	for i, item := range array {
		c.walk(item, append(path, strconv.Itoa(i)), each(shapes, func(s shape) shape { return s.item(i) }))
	}
	for _, name := range jsonvalue.Names(object) {
		members := each(shapes, func(s shape) shape { return s.member(name) })
		if len(members[c.own]) > 0 {
			c.walk(object[name], append(path, name), members)
		} else if definers := c.definers(shapes, name); definers != nil {
			c.found = append(c.found, Foreign{Pointer: jsonvalue.Pointer(append(path, name)), Revisions: definers})
		}
	}
}

func (c *comparison) definers(shapes []shape, name string) (revisions []eras.Revision) {
	for i, s := range shapes {
		if slices.ContainsFunc(s, func(part *jsonschema.Schema) bool { return part.Properties[name] != nil }) {
			revisions = append(revisions, c.revisions[i])
		}
	}
	return revisions
}

func each(shapes []shape, step func(shape) shape) []shape {
	next := make([]shape, len(shapes))
	for i, s := range shapes {
		next[i] = step(s)
	}
	return next
}

func (s shape) member(name string) (member shape) {
	for _, part := range s {
		if declared := part.Properties[name]; declared != nil {
			member = append(member, declared)
		} else if entry, isMap := part.AdditionalProperties.(*jsonschema.Schema); isMap {
			member = append(member, entry)
		}
	}
	return member
}

func (s shape) item(i int) (item shape) {
	for _, part := range s {
		if i < len(part.PrefixItems) {
			item = append(item, part.PrefixItems[i])
		} else if part.Items2020 != nil {
			item = append(item, part.Items2020)
		}
	}
	return item
}

// expand adds what s refers to and is composed of, and the union arms that value
// belongs to. It returns nil if some union has no arm for the value.
func (s shape) expand(value any) (all shape) {
	for _, part := range s {
		parts := slices.Clone(part.AllOf)
		if part.Ref != nil {
			parts = append(parts, part.Ref)
		}
		more, arms := shape(parts).expand(value), armsFor(part.AnyOf, value)
		if parts != nil && more == nil || part.AnyOf != nil && arms == nil {
			return nil
		}
		all = append(append(append(all, part), more...), arms...)
	}
	return all
}

// armsFor expands the arms that value belongs to. A value need not be valid in
// another revision, so arms are judged by their surface: kind and tags, and then
// required members if that leaves any.
func armsFor(arms []*jsonschema.Schema, value any) shape {
	var tagged, complete shape
	for _, arm := range arms {
		parts := shape{arm}.expand(value)
		if slices.ContainsFunc(parts, func(part *jsonschema.Schema) bool { return excludes(part, value) }) {
			continue
		}
		tagged = append(tagged, parts...)
		if !slices.ContainsFunc(parts, func(part *jsonschema.Schema) bool { return lacksMember(part, value) }) {
			complete = append(complete, parts...)
		}
	}
	if complete != nil {
		return complete
	}
	return tagged
}

// excludes reports whether s is for another kind or tag than that of value, an
// object or an array.
func excludes(s *jsonschema.Schema, value any) bool {
	object, isObject := value.(map[string]any)
	jsonType := "array"
	if isObject {
		jsonType = "object"
	}
	if s.Types != nil && !slices.Contains(s.Types.ToStrings(), jsonType) || s.Not != nil && s.Not.Validate(value) == nil {
		return true
	}
	for name, member := range s.Properties {
		isTag := member.Const != nil || member.Enum != nil && slices.Contains(s.Required, name)
		if tag, present := object[name]; present && isTag && member.Validate(tag) != nil {
			return true
		}
	}
	return false
}

func lacksMember(s *jsonschema.Schema, value any) bool {
	object, _ := value.(map[string]any)
	return slices.ContainsFunc(s.Required, func(name string) bool { _, ok := object[name]; return !ok })
}
