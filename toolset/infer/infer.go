// Package infer makes tools from Go functions, with schemas that hosts accept.
//
// A struct is a closed object with a property for each field that encoding/json
// uses. A property is required unless its field is a pointer or a [toolset.Nullable], or
// has omitempty or omitzero. A field's jsonschema tag is its description, and a type
// that is a [Schemer] can say more. Only a Nullable may be null: a nil slice is sent
// as [], and a nil pointer is left out.
//
// It builds on github.com/google/jsonschema-go, and avoids the forms of that
// library that hosts refuse: true as a schema, and lists such as ["null","array"].
package infer

import (
	"context"
	"fmt"
	"reflect"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
)

// A Schemer gives its own schema, to have an enum or bounds. The method is called
// on the zero value. The schema is placed inside another, so it has no "$ref".
type Schemer interface {
	JSONSchema() string
}

// Func returns a tool with f as its handler, and with schemas from its types. A
// type that has no schema is an error from [toolset.New] or [dispatch.Router.Err].
//
// In is a struct or a map. Out is the structured content, unless it is a string,
// which is the result's text, or a *mcptypes.CallToolResult, which is the whole result.
func Func[In, Out any](name, description string, f func(ctx context.Context, c *dispatch.Call, args In) (Out, error)) toolset.Entry {
	return Define[In, Out](mcptypes.Tool{Name: name, Description: sets.UnlessEmpty(description)}).Handle(f)
}

// Define is like [Func] for a tool with a title, annotations or any other member, or
// one that a client calls. It infers only the schemas that the definition lacks.
func Define[In, Out any](definition mcptypes.Tool) *toolset.Tool[In, Out] {
	return toolset.DefineFunc[In, Out](func() (mcptypes.Tool, error) {
		return withSchemas(definition, reflect.TypeFor[In](), reflect.TypeFor[Out]())
	})
}

func withSchemas(tool mcptypes.Tool, in, out reflect.Type) (_ mcptypes.Tool, err error) {
	if tool.InputSchema == nil {
		tool.InputSchema, err = schemaText(in, true)
		if err != nil {
			return tool, fmt.Errorf("infer: the arguments of the tool %q: %w", tool.Name, err)
		}
	}
	unstructured := out == reflect.TypeFor[string]() || out == reflect.TypeFor[*mcptypes.CallToolResult]() || out.Kind() == reflect.Interface
	if tool.OutputSchema == nil && !unstructured {
		tool.OutputSchema, err = schemaText(out, false)
		if err != nil {
			return tool, fmt.Errorf("infer: the output of the tool %q: %w", tool.Name, err)
		}
	}
	return tool, nil
}
