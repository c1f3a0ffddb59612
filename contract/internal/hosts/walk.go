package hosts

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A walker visits each subschema once. It knows where keywords hold schemas, so it
// never takes a default, or a property that is named like a keyword, for one.
type walker struct {
	root        jsonfile.Value
	visit       func(schema jsonfile.Value)
	levels      map[jsonfile.Value]int    // of objects, at and below each schema; -1 while it is open
	recursions  []jsonfile.Value          // the references that close a cycle
	definitions []jsonfile.Value          // to walk last, for a host is sent the unused ones too
	named       map[string]jsonfile.Value // the definitions, by the references that their "$id" and "$anchor" allow
}

func walk(root jsonfile.Value, visit func(schema jsonfile.Value)) *walker {
	w := &walker{root: root, visit: visit, levels: map[jsonfile.Value]int{}, definitions: []jsonfile.Value{root}, named: namedSchemas(root)}
	for i := 0; i < len(w.definitions); i++ {
		w.enter(w.definitions[i], jsonfile.Value{})
	}
	return w
}

// enter returns the levels of objects in a schema, which was reached last through ref.
func (w *walker) enter(schema, ref jsonfile.Value) (levels int) {
	if known, seen := w.levels[schema]; seen || schema.Kind() != jsonfile.Object {
		if known < 0 {
			w.recursions = append(w.recursions, ref)
		}
		return max(known, 0)
	}
	w.levels[schema] = -1
	w.visit(schema)
	for _, keyword := range schema.Children() {
		below, through, step := []jsonfile.Value{keyword}, ref, 0
		switch keyword.Name() {
		case "$defs", "definitions":
			w.definitions, below = append(w.definitions, keyword.Children()...), nil
		case "$ref":
			below, through = []jsonfile.Value{w.resolve(keyword.Text())}, keyword
		case "properties", "patternProperties":
			below, step = keyword.Children(), 1
		case "additionalProperties", "unevaluatedProperties":
			step = 1
		case "allOf", "anyOf", "oneOf", "prefixItems", "dependentSchemas", "dependencies":
			below = keyword.Children()
		case "items":
			if keyword.IsArray() {
				below = keyword.Children()
			}
		case "not", "if", "then", "else", "contains", "propertyNames", "additionalItems", "unevaluatedItems":
		default:
			continue
		}
		for _, subschema := range below {
			levels = max(levels, step+w.enter(subschema, through))
		}
	}
	if isObject(schema) {
		levels = max(levels, 1)
	}
	w.levels[schema] = levels
	return levels
}

func namedSchemas(root jsonfile.Value) map[string]jsonfile.Value {
	named := map[string]jsonfile.Value{}
	for _, schema := range slices.Concat(root.Find("$defs").Children(), root.Find("definitions").Children(), []jsonfile.Value{root}) {
		if id := schema.Find("$id").Text(); id != "" {
			named[id] = schema
		}
		if anchor := schema.Find("$anchor").Text(); anchor != "" {
			named["#"+anchor] = schema
		}
	}
	return named
}

func (w *walker) resolve(ref string) jsonfile.Value {
	if schema, ok := w.named[ref]; ok {
		return schema
	}
	pointer, err := url.PathUnescape(ref)
	if err != nil || pointer != "#" && !strings.HasPrefix(pointer, "#/") {
		return jsonfile.Value{}
	}
	return w.root.Find(jsonptr.Split(pointer)...)
}
