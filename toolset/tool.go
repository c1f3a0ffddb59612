// Package toolset serves and calls tools with Go types, in every revision.
//
// A [Tool] is a definition, as tools/list gives it, tied to the types of its
// arguments and output. [Define] makes one from JSON, package infer makes one
// from a function, and `mcpwire gen` writes the types and the Define calls for a
// whole list. A server gives each tool a handler and passes them to [Register].
// A client uses [Tool.Call]. Packages promptset and resourceset work alike.
//
// The schemas decide what is valid, not the Go types: arguments are validated
// before a handler runs, and output before it is sent or returned.
package toolset

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/internal/toolschema"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/toolset/internal/binding"
)

// A Tool takes arguments of type In and gives output of type Out. It is safe
// for concurrent use.
//
// In and Out are generated types, or any that suit encoding/json. Unlike there,
// the schema has the last word: a field DryRun goes by the name "dryRun" if the
// schema spells it so and by no other, 1.0 is an integer, and a nil slice is []
// where null is not allowed. [Set.Warnings] has any mismatch that remains.
//
// Out is the structured content, with two exceptions: a *mcptypes.CallToolResult is
// the whole result, and for a tool with no output schema a string is the result's text.
type Tool[In, Out any] struct{ untyped untyped }

// untyped does a Tool's work through pointers to In and Out. Generic code is
// compiled again for each tool, and a package may have hundreds.
type untyped struct {
	source   string
	build    *func() (mcptypes.Tool, error) // in place of source; a pointer, so that Tool stays comparable
	in, out  reflect.Type
	once     sync.Once
	compiled *compiled
	err      error
}

// Define returns the tool whose definition is the given JSON object. It does no
// work until the tool is used, so a fault in the definition is an error from
// [New] or [Tool.Call].
func Define[In, Out any](definition string) *Tool[In, Out] {
	return &Tool[In, Out]{untyped{source: definition, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out]()}}
}

// DefineFunc is like [Define] for a definition that is built in Go, with schemas of
// your own. It calls build once, when the tool is first used.
func DefineFunc[In, Out any](build func() (mcptypes.Tool, error)) *Tool[In, Out] {
	t := Define[In, Out]("")
	if build != nil {
		t.untyped.build = &build
	}
	return t
}

// Definition returns the tool as tools/list gives it, or the fault in its
// definition. What its members point to must not be changed.
func (t *Tool[In, Out]) Definition() (mcptypes.Tool, error) { return t.untyped.definition() }

func (t *untyped) definition() (mcptypes.Tool, error) {
	tool, err := t.compile()
	if err != nil {
		return mcptypes.Tool{}, err
	}
	return tool.definition, nil
}

func (t *untyped) compile() (*compiled, error) {
	t.once.Do(func() {
		if t.build != nil {
			t.source, t.err = sourceOf(*t.build)
		}
		if t.err == nil {
			t.compiled, t.err = compile(t.source, t.in, t.out)
		}
	})
	return t.compiled, t.err
}

func sourceOf(build func() (mcptypes.Tool, error)) (string, error) {
	definition, err := build()
	if err != nil {
		return "", err
	}
	source, err := definition.MarshalJSON()
	if err != nil {
		return "", fmt.Errorf("toolset: the definition of the tool %q: %w", definition.Name, err)
	}
	return string(source), nil
}

type compiled struct {
	definition    mcptypes.Tool
	diagnostics   sets.Diagnostics
	input, output *validate.Schema // output may be nil
	in, out       *binding.Binding
	headers       *headers.Bindings
	runner        taskRunner // nil unless the tool is a task
}

// The schemas are the program's own, so only the values get the limits for untrusted input.
var trustedSchemaLimits = validate.Limits{SchemaBytes: codec.DefaultMaxBytes, SchemaDepth: codec.DefaultMaxDepth, Subschemas: toolschema.TrustedSubschemas}

func compile(source string, in, out reflect.Type) (c *compiled, err error) {
	c = new(compiled)
	c.diagnostics, err = sets.Read(&kind, source, &c.definition, func() string { return c.definition.Name })
	if err != nil {
		return nil, err
	}
	c.input, c.in, err = c.compileSchema("inputSchema", c.definition.InputSchema, in, binding.Arguments)
	if err != nil {
		return nil, err
	}
	c.headers, err = headers.Compile(c.definition.InputSchema)
	if err != nil {
		return nil, c.schemaFault("inputSchema", err)
	}
	if c.definition.OutputSchema == nil {
		c.out = binding.Unbound(out)
		return c, nil
	}
	c.output, c.out, err = c.compileSchema("outputSchema", c.definition.OutputSchema, out, binding.Output)
	return c, err
}

// compileSchema also notes where the type does not fit the schema. That is no
// fault, since the calls that a program gets may never show it.
func (c *compiled) compileSchema(member string, schema []byte, t reflect.Type, role binding.Role) (*validate.Schema, *binding.Binding, error) {
	validator, err := trustedSchemaLimits.Compile(schema)
	if err != nil {
		return nil, nil, c.schemaFault(member, err)
	}
	bound, mismatches, err := binding.New(t, schema, role)
	if err != nil {
		return nil, nil, c.schemaFault(member, err)
	}
	for _, mismatch := range mismatches {
		c.diagnostics.Warnings = append(c.diagnostics.Warnings, c.schemaFault(member, errors.New(mismatch)))
	}
	return validator, bound, nil
}

func (c *compiled) schemaFault(member string, err error) error {
	return fmt.Errorf("toolset: the %s of the tool %q: %w", member, c.definition.Name, err)
}

func (c *compiled) badArguments(err error) error {
	return fmt.Errorf("invalid arguments for the tool %q: %w", c.definition.Name, err)
}

func (c *compiled) badOutput(err error) error {
	return fmt.Errorf("invalid output of the tool %q: %w", c.definition.Name, err)
}

var errNoContent = errors.New("there is no structured content")

// checkOutput validates the structured content of a result that is no error.
func (c *compiled) checkOutput(structured json.RawMessage) error {
	if c.output == nil {
		return nil
	}
	if len(structured) == 0 {
		return c.badOutput(errNoContent)
	}
	if err := c.output.Validate(structured); err != nil {
		return c.badOutput(err)
	}
	return nil
}
