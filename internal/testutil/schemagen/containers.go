package schemagen

import (
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// unknownNames are members that no real schema defines.
var unknownNames = []string{"x-extra", "com.example/key", "", "a~b/c", "ключ", "q\"\\\n"}

func (g *Generator) object(parts conjunction, depth int) (any, bool) {
	var required, declared []string
	least, isMap := 0, false
	for _, s := range parts {
		required, declared = append(required, s.Required...), append(declared, g.doc.members[s]...)
		_, hasEntries := s.AdditionalProperties.(*jsonschema.Schema)
		isMap = isMap || hasEntries
		least = max(least, valueOr(s.MinProperties, 0))
	}
	object := map[string]any{}
	for _, name := range required {
		if !g.addMember(object, parts, name, depth) {
			return nil, false
		}
	}
	slices.Sort(declared)
	for _, name := range slices.Compact(declared) {
		if g.chance(2) && (depth < fullDepth || slices.ContainsFunc(memberOf(parts, name), g.isNew)) {
			g.addMember(object, parts, name, depth)
		}
	}
	for g.chance(2) && (isMap && depth < fullDepth || g.chance(4)) {
		g.addMember(object, parts, pick(g, unknownNames), max(depth, fullDepth-2))
	}
	for i := 0; len(object) < least && i < least; i++ {
		g.addMember(object, parts, "x-"+strconv.Itoa(i), depth)
	}
	return object, len(object) >= least
}

// addMember reports whether the object now has the member.
func (g *Generator) addMember(object map[string]any, parts conjunction, name string, depth int) bool {
	if _, has := object[name]; has {
		return true
	}
	mark := len(g.used)
	value, ok := g.value(memberOf(parts, name), depth+1)
	if ok {
		object[name] = value
	} else {
		g.used = g.used[:mark]
	}
	return ok
}

var never = &jsonschema.Schema{Bool: new(false)}

func memberOf(parts conjunction, name string) (member conjunction) {
	for _, s := range parts {
		if declared := s.Properties[name]; declared != nil {
			member = append(member, declared)
		} else if entry, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			member = append(member, entry)
		} else if s.AdditionalProperties == false {
			member = append(member, never)
		}
	}
	return member
}

func (g *Generator) array(parts conjunction, depth int) (any, bool) {
	least, most := 0, 1<<30
	for _, s := range parts {
		least, most = max(least, valueOr(s.MinItems, 0)), min(most, valueOr(s.MaxItems, most))
	}
	length := least
	if depth < fullDepth || g.chance(3) {
		length = min(least+g.rand.IntN(3), most)
	}
	if most <= 128 && g.chance(8) {
		length = most
	}
	array := []any{}
	for i := range length {
		mark := len(g.used)
		item, ok := g.value(itemOf(parts, i), depth+1)
		if !ok {
			g.used = g.used[:mark]
			break
		}
		array = append(array, item)
	}
	return array, len(array) >= least
}

func itemOf(parts conjunction, i int) (item conjunction) {
	for _, s := range parts {
		if prefix, rest := itemsOf(s); i < len(prefix) {
			item = append(item, prefix[i])
		} else if rest != nil {
			item = append(item, rest)
		}
	}
	return item
}

func valueOr(n *int, otherwise int) int {
	if n == nil {
		return otherwise
	}
	return *n
}
