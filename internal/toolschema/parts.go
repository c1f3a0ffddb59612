package toolschema

import (
	"net/url"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// One run of the compiler takes time quadratic in the subschemas that are new to
// it. So a document with this many is compiled in a run for each, innermost first.
const manySubschemas = 1000

// compileInParts compiles a document whose root, top, has properties. Every run
// takes in the root, so that goes first, without them.
func (c *compilation) compileInParts(compiler *jsonschema.Compiler, top map[string]any, oldDraft bool) (*jsonschema.Schema, error) {
	properties, _ := top["properties"].(map[string]any)
	top["properties"] = map[string]any{}
	root, err := compiler.Compile(URL)
	top["properties"] = properties
	if err != nil { // perhaps another keyword refers to a property
		c.subschemas = nil
		return compiler.Compile(URL)
	}
	order := partOrder{document: top, oldDraft: oldDraft, seen: map[string]bool{}}
	order.addProperties("", properties)
	compiled := map[string]*jsonschema.Schema{}
	for _, pointer := range order.pointers {
		if compiled[pointer], err = compiler.Compile(URL + "#" + url.PathEscape(pointer)); err != nil {
			return nil, err
		}
	}
	root.Properties = make(map[string]*jsonschema.Schema, len(properties))
	for name := range properties {
		root.Properties[name] = compiled["/properties"+jsonptr.Step(name)]
	}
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
		properties, _ := schema["properties"].(map[string]any)
		o.addProperties(pointer, properties)
		o.add(pointer+"/items", schema["items"])
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			arms, _ := schema[keyword].([]any)
			for i, arm := range arms {
				o.add(pointer+"/"+keyword+"/"+strconv.Itoa(i), arm)
			}
		}
	}
	o.pointers = append(o.pointers, pointer)
}

func (o *partOrder) addProperties(pointer string, properties map[string]any) {
	for _, name := range jsonvalue.Names(properties) {
		o.add(pointer+"/properties"+jsonptr.Step(name), properties[name])
	}
}

func (o *partOrder) addDefinition(ref string) {
	pointer, inside := Pointer(URL + ref)
	if path := jsonptr.Split(pointer); inside && len(path) == 2 && (path[0] == "definitions" || path[0] == "$defs" && !o.oldDraft) {
		o.add(jsonptr.Join(path), jsonvalue.At(o.document, path...))
	}
}
