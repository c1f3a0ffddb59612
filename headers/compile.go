package headers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

const annotation = "x-mcp-header"

// An AnnotationError lists the x-mcp-header annotations of one schema that
// break the protocol's rules. An HTTP client must drop a tool that has any.
type AnnotationError struct {
	Faults []AnnotationFault // never empty; at most 100
}

// An AnnotationFault is one broken rule.
type AnnotationFault struct {
	Pointer string // JSON pointer to the annotation, from the schema's root
	Message string // what is wrong with it, such as "must not be empty"
}

const maxFaults = 100

func (e *AnnotationError) Error() string {
	parts := make([]string, len(e.Faults))
	for i, fault := range e.Faults {
		parts[i] = peertext.Quote(fault.Pointer) + " " + fault.Message
	}
	return "headers: " + strings.Join(parts, "; ")
}

// Compile reads the x-mcp-header annotations of a tool's inputSchema. Broken
// ones are an [*AnnotationError]. A schema with none gives nil Bindings, which
// are ready to use and cost nothing.
func Compile(inputSchema []byte) (*Bindings, error) {
	if !json.Valid(inputSchema) {
		return nil, errors.New("headers: the input schema is not JSON")
	}
	if !bytes.Contains(inputSchema, []byte(annotation)) && !bytes.Contains(inputSchema, []byte(`\u00`)) {
		return nil, nil // the keyword is not there, not even escaped
	}
	var root any
	decoder := json.NewDecoder(bytes.NewReader(inputSchema))
	decoder.UseNumber()
	if err := decoder.Decode(&root); err != nil {
		return nil, fmt.Errorf("headers: the input schema: %w", err)
	}
	c := compiler{owners: map[string]string{}}
	c.schema(root, nil, "")
	if c.faults != nil {
		return nil, &AnnotationError{Faults: c.faults}
	}
	return newBindings(c.found), nil
}

type compiler struct {
	found  []Binding
	owners map[string]string // header name to the argument that has it
	faults []AnnotationFault
}

// schema visits the subschema at path. IndirectVia is the first keyword on the way
// there that is not "properties", if any.
func (c *compiler) schema(value any, path []string, indirectVia string) {
	if list, ok := value.([]any); ok && indirectVia != "" {
		for i, item := range list {
			c.schema(item, append(path, strconv.Itoa(i)), indirectVia)
		}
	}
	schema, _ := value.(map[string]any)
	for _, keyword := range slices.Sorted(maps.Keys(schema)) {
		next := indirectVia
		if next == "" && keyword != "properties" {
			next = keyword
		}
		switch keyword {
		case annotation:
			c.annotation(schema, path, indirectVia)
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			named, _ := schema[keyword].(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(named)) {
				c.schema(named[name], append(path, keyword, name), next)
			}
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema",
			"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
			"additionalProperties", "unevaluatedProperties", "propertyNames":
			c.schema(schema[keyword], append(path, keyword), next)
		}
	}
}

func (c *compiler) annotation(schema map[string]any, path []string, indirectVia string) {
	name, isString := schema[annotation].(string)
	switch {
	case len(path) == 0:
		c.fault(path, "must be on a property, not on the schema's root")
	case indirectVia != "":
		c.fault(path, "must be on a property reached through \"properties\" alone, not through %q", indirectVia)
	case !isString:
		c.fault(path, "must be a string")
	case name == "":
		c.fault(path, "must not be empty")
	case !isToken(name):
		c.fault(path, "must be an HTTP token (ASCII letters, digits and !#$%%&'*+-.^_`|~), not %s", peertext.Quote(name))
	case !isMirrorable(schema["type"]):
		c.fault(path, "needs a property whose \"type\" is string, integer or boolean")
	default:
		c.bind(name, path)
	}
}

func (c *compiler) bind(name string, path []string) {
	binding := Binding{Header: canonical(ParamPrefix + name)}
	if owner, taken := c.owners[binding.Header]; taken {
		c.fault(path, "is %s, which is already taken, ignoring case, by the argument %s", peertext.Quote(name), owner)
		return
	}
	for i := 1; i < len(path); i += 2 {
		binding.Path = append(binding.Path, path[i])
	}
	c.owners[binding.Header] = peertext.Quote(jsonptr.Join(binding.Path))
	c.found = append(c.found, binding)
}

func (c *compiler) fault(path []string, format string, args ...any) {
	if len(c.faults) < maxFaults {
		c.faults = append(c.faults, AnnotationFault{
			Pointer: jsonptr.Join(path) + "/" + annotation,
			Message: fmt.Sprintf(format, args...),
		})
	}
}

// isMirrorable reports whether a "type" admits only values that a header can
// carry. A list may add null, which is sent as no header.
func isMirrorable(types any) bool {
	list, ok := types.([]any)
	if !ok {
		list = []any{types}
	}
	primitive := false
	for _, t := range list {
		switch t {
		case "string", "integer", "boolean":
			primitive = true
		case "null":
		default:
			return false
		}
	}
	return primitive
}
