package schemagen

import (
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// Value returns a value that loosely follows a schema, and may or may not be valid.
// Unlike [Generator.Value] it asks no validator, and so is quick for any schema.
func (r *Random) Value(schema map[string]any) any { return r.near(schema, schema, 5) }

func (r *Random) near(root, schema any, depth int) any {
	g := r.g
	s, _ := schema.(map[string]any)
	if s == nil || depth == 0 || g.chance(10) {
		return r.anyValue(min(depth, 2))
	}
	var hints []func() any
	for _, keyword := range jsonvalue.Names(s) {
		switch argument := s[keyword]; keyword {
		case "const":
			hints = append(hints, func() any { return clone(argument) })
		case "enum":
			hints = append(hints, func() any { return clone(pick(g, argument.([]any))) })
		case "$ref":
			target := jsonvalue.At(root, jsonptr.Split(strings.TrimPrefix(argument.(string), "#"))...)
			hints = append(hints, func() any { return r.near(root, target, depth-1) })
		case "allOf", "anyOf", "oneOf":
			hints = append(hints, func() any { return r.near(root, pick(g, argument.([]any)), depth-1) })
		case "not", "if", "then", "else":
			hints = append(hints, func() any { return r.near(root, argument, depth-1) })
		default:
			if jsonType := r.typeSuggestedBy(keyword, argument); jsonType != "" {
				hints = append(hints, func() any { return r.ofType(jsonType, root, s, depth) })
			}
		}
	}
	if hints == nil {
		return r.anyValue(min(depth, 2))
	}
	return pick(g, hints)()
}

func (r *Random) typeSuggestedBy(keyword string, argument any) string {
	switch lower := strings.ToLower(keyword); {
	case keyword == "type":
		if types, isList := argument.([]any); isList {
			argument = pick(r.g, types)
		}
		return argument.(string)
	case strings.Contains(lower, "propert") || strings.HasPrefix(keyword, "dependen") || keyword == "required":
		return "object"
	case strings.HasSuffix(lower, "items") || strings.HasSuffix(lower, "contains"):
		return "array"
	case strings.HasSuffix(keyword, "Length") || keyword == "pattern":
		return "string"
	case strings.HasSuffix(keyword, "imum") || keyword == "multipleOf":
		return "number"
	}
	return ""
}

func (r *Random) anyValue(depth int) any {
	types := []string{"null", "boolean", "number", "number", "string", "string", "array", "object"}
	if depth <= 0 {
		types = types[:6]
	}
	return r.ofType(pick(r.g, types), nil, nil, depth)
}

func (r *Random) ofType(jsonType string, root any, s map[string]any, depth int) any {
	switch g := r.g; jsonType {
	case "boolean":
		return g.chance(2)
	case "integer", "number":
		return pick(g, stockNumbers)
	case "string":
		return pick(g, stockStrings)
	case "array":
		return r.array(root, s, depth-1)
	case "object":
		return r.object(root, s, depth-1)
	}
	return nil
}

func (r *Random) array(root any, s map[string]any, depth int) []any {
	prefix, _ := s["prefixItems"].([]any)
	rest := s["items"]
	if tuple, isTuple := rest.([]any); isTuple {
		prefix, rest = tuple, s["additionalItems"]
	}
	array := []any{}
	for i := range r.g.rand.IntN(4) {
		switch {
		case i < len(prefix):
			array = append(array, r.near(root, prefix[i], depth))
		case i > 0 && r.g.chance(6):
			array = append(array, clone(array[0]))
		default:
			array = append(array, r.near(root, rest, depth))
		}
	}
	return array
}

func (r *Random) object(root any, s map[string]any, depth int) map[string]any {
	declared, _ := s["properties"].(map[string]any)
	required, _ := s["required"].([]any)
	names := jsonvalue.Names(declared)
	for _, name := range required {
		names = append(names, name.(string))
	}
	for range r.g.rand.IntN(3) {
		names = append(names, pick(r.g, stockNames))
	}
	object := map[string]any{}
	for _, name := range names {
		member, isDeclared := declared[name]
		if !isDeclared {
			member = s["additionalProperties"]
		}
		if !r.g.chance(5) {
			object[name] = r.near(root, member, depth)
		}
	}
	return object
}
