package toolschema

import (
	"cmp"
	"maps"
	"net/url"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// One run of the compiler takes time quadratic in the subschemas that are new to
// it. So a document with this many is compiled in a run for each, innermost first.
const manySubschemas = 1000

// compileInParts compiles a document whose root is top. Every run takes in the
// root, so that goes first, without the keywords that lead to the rest.
func (c *compilation) compileInParts(compiler *jsonschema.Compiler, top map[string]any, oldDraft bool) (*jsonschema.Schema, error) {
	order := partOrder{document: top, oldDraft: oldDraft, seen: map[string]bool{}}
	order.addBelow("", top)
	ref, _ := top["$ref"].(string)
	definition := order.addDefinition(ref)

	whole := maps.Clone(top)
	for _, keyword := range []string{"properties", "allOf", "anyOf", "oneOf"} {
		delete(top, keyword)
	}
	if order.seen[definition] {
		delete(top, "$ref")
	}
	root, err := compiler.Compile(URL)
	maps.Copy(top, whole)
	if err != nil { // perhaps another keyword refers to what was left out
		c.subschemas = nil
		return compiler.Compile(URL)
	}

	compiled := map[string]*jsonschema.Schema{}
	for _, pointer := range order.pointers {
		if compiled[pointer], err = compiler.Compile(URL + "#" + url.PathEscape(pointer)); err != nil {
			return nil, err
		}
	}
	if properties, ok := top["properties"].(map[string]any); ok {
		root.Properties = make(map[string]*jsonschema.Schema, len(properties))
		for name := range properties {
			root.Properties[name] = compiled["/properties"+jsonptr.Step(name)]
		}
	}
	for keyword, field := range map[string]*[]*jsonschema.Schema{"allOf": &root.AllOf, "anyOf": &root.AnyOf, "oneOf": &root.OneOf} {
		arms, _ := top[keyword].([]any)
		for i := range arms {
			*field = append(*field, compiled["/"+keyword+"/"+strconv.Itoa(i)])
		}
	}
	root.Ref = cmp.Or(root.Ref, compiled[definition])
	return root, nil
}

// A partOrder lists subschemas after those that they use. It may miss some, which
// are then compiled with their user, but has none that the compiler would not reach.
type partOrder struct {
	document any
	oldDraft bool // "$defs" may be no keyword
	seen     map[string]bool
	pointers []string
}

func (o *partOrder) add(pointer string, value any) {
	schema, isObject := value.(map[string]any)
	if _, isBool := value.(bool); !isObject && !isBool || o.seen[pointer] {
		return
	}
	o.seen[pointer] = true
	switch ref, hasRef := schema["$ref"].(string); {
	case schema["$id"] != nil || schema["id"] != nil: // the references within have another base
	case hasRef:
		o.addDefinition(ref)
	default:
		o.addBelow(pointer, schema)
	}
	o.pointers = append(o.pointers, pointer)
}

func (o *partOrder) addBelow(pointer string, schema map[string]any) {
	properties, _ := schema["properties"].(map[string]any)
	for _, name := range jsonvalue.Names(properties) {
		o.add(pointer+"/properties"+jsonptr.Step(name), properties[name])
	}
	o.add(pointer+"/items", schema["items"])
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		arms, _ := schema[keyword].([]any)
		for i, arm := range arms {
			o.add(pointer+"/"+keyword+"/"+strconv.Itoa(i), arm)
		}
	}
}

// addDefinition returns the pointer of the definition that ref names, or "" if it names none.
func (o *partOrder) addDefinition(ref string) string {
	pointer, inside := Pointer(URL + ref)
	path := jsonptr.Split(pointer)
	if !inside || len(path) != 2 || path[0] != "definitions" && (path[0] != "$defs" || o.oldDraft) {
		return ""
	}
	o.add(jsonptr.Join(path), jsonvalue.At(o.document, path...))
	return jsonptr.Join(path)
}
