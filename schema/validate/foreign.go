package validate

import (
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A shape is all the subschemas that one revision applies to one value.
type shape []*jsonschema.Schema

// A comparison walks a value through every revision's schema at once. The
// subject's own revision decides what each part of the value is. Another
// revision adds what it has at the same place, and its form of each definition
// that applies there.
type comparison struct {
	catalogs []*catalog
	own      int // index of the subject's revision
	found    []Foreign
}

func (s *subject) foreign() ([]Foreign, error) {
	doc, err := jsonvalue.ParseUpTo(s.text, defaultValueDepth, messageLimits.Steps)
	if err != nil {
		return nil, explainText(err, "ValueDepth", defaultValueDepth)
	}
	var c comparison
	for i, rev := range eras.All() {
		catalog, err := catalogOf(rev)
		if err != nil {
			return nil, err
		}
		if catalog == s.catalog {
			c.own = i
		}
		c.catalogs = append(c.catalogs, catalog)
	}
	shapes := make([]shape, len(c.catalogs))
	shapes[c.own] = shape{s.schema}
	c.walk(doc.Root, nil, shapes)
	return c.found, nil
}

func (c *comparison) walk(value any, path []string, shapes []shape) {
	object, _ := value.(map[string]any)
	array, _ := value.([]any)
	isOpaque := func(s *jsonschema.Schema) bool { return c.catalogs[c.own].opaque[s] }
	if len(object)+len(array) == 0 || slices.ContainsFunc(shape(nil).compose(shapes[c.own]...), isOpaque) {
		return
	}
	own := shapes[c.own].expand(value)
	for i, catalog := range c.catalogs {
		shapes[i] = catalog.counterpart(shapes[i], own, c.catalogs[c.own])
	}
	shapes[c.own] = own
	for i, item := range array {
		c.walk(item, append(path, strconv.Itoa(i)), each(shapes, func(s shape) shape { return s.item(i) }))
	}
	for _, name := range jsonvalue.Names(object) {
		members := each(shapes, func(s shape) shape { return s.member(name) })
		if len(members[c.own]) > 0 {
			c.walk(object[name], append(path, name), members)
		} else if definers := c.definers(shapes, name); definers != nil {
			c.found = append(c.found, Foreign{Pointer: jsonptr.Join(append(path, name)), Revisions: definers})
		}
	}
}

// counterpart returns what c makes of a value, given what it has at the value's
// place, and the value's shape in its home revision.
func (c *catalog) counterpart(here, own shape, home *catalog) shape {
	all := shape(nil).compose(here...)
	for _, part := range own {
		if sole := home.sole[part]; sole != nil && !slices.Contains(own, sole) {
			all = nil // an older revision has another arm in this place
		}
	}
	if !slices.ContainsFunc(own, func(part *jsonschema.Schema) bool { return part.AnyOf != nil }) {
		for _, part := range all {
			all = all.compose(c.sole[part])
		}
	}
	// Where c has its own form of a definition, that says which bases it has.
	var bases shape
	for _, part := range own {
		if c.byStableName[home.stableNameOf[part]] != nil {
			bases = bases.compose(part.AllOf...)
		}
	}
	for _, part := range own {
		if !slices.Contains(bases, part) {
			all = all.compose(c.byStableName[home.stableNameOf[part]])
		}
		if len(here) == 0 {
			all = all.compose(c.byStableName[home.standsFor[part]])
		}
	}
	return all
}

func (c *comparison) definers(shapes []shape, name string) (revisions []eras.Revision) {
	for i, s := range shapes {
		if slices.ContainsFunc(s, func(part *jsonschema.Schema) bool { return part.Properties[name] != nil }) {
			revisions = append(revisions, c.catalogs[i].revision)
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

// compose adds parts to s, with all that they refer to and are made of.
func (s shape) compose(parts ...*jsonschema.Schema) shape {
	for _, part := range parts {
		if part != nil && !slices.Contains(s, part) {
			s = append(s, part).compose(part.AllOf...).compose(part.Ref)
		}
	}
	return s
}

// expand composes s, and adds the union arms that value belongs to.
func (s shape) expand(value any) shape {
	all := shape(nil).compose(s...)
	for _, part := range all {
		all = all.compose(armsFor(part.AnyOf, value)...)
	}
	return all
}

// armsFor expands the arms that value belongs to. The value need not be valid,
// so arms are judged by their surface: kind and tags, and then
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
