// Package toolset serves and calls tools with Go types, in every revision.
//
// A [Tool] is a definition, as tools/list gives it, tied to the types of its
// arguments and output. [Define] makes one by hand, and `mcpwire gen -tools`
// writes the types and the Define calls for a whole list. A server gives each
// tool a handler, gathers them in a [Set] and registers that with its router.
// A client uses [Tool.Call].
//
// The schemas decide what is valid, not the Go types: arguments are validated
// before a handler runs, and output before it is sent or returned.
package toolset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/textfile"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// A Tool takes arguments of type In and gives output of type Out. It is safe
// for concurrent use.
//
// In and Out are generated types, or any that suit encoding/json. Unlike there,
// names match by exact case and 1.0 is an integer. Out is the structured
// content, with two exceptions: a *mcptypes.CallToolResult is the whole result,
// and for a tool with no output schema a string is the result's text.
type Tool[In, Out any] struct{ untyped untyped }

// untyped does a Tool's work through pointers to In and Out. Generic code is
// compiled again for each tool, and a package may have hundreds.
type untyped struct {
	source   string
	once     sync.Once
	compiled *compiled
	err      error
}

// Define returns the tool whose definition is the given JSON object. It does no
// work until the tool is used, so a fault in the definition is an error from
// [New] or [Tool.Call].
func Define[In, Out any](definition string) *Tool[In, Out] {
	return &Tool[In, Out]{untyped{source: definition}}
}

func (t *untyped) compile() (*compiled, error) {
	t.once.Do(func() { t.compiled, t.err = compile(t.source) })
	return t.compiled, t.err
}

type compiled struct {
	definition    mcptypes.Tool
	input, output *validate.Schema // output may be nil
	bindings      *headers.Bindings
}

// The schemas are the program's own, so only the values get the limits for untrusted input.
var trustedSchemaLimits = validate.Limits{SchemaBytes: codec.DefaultMaxBytes, SchemaDepth: codec.DefaultMaxDepth, Subschemas: 1 << 20}

func compile(source string) (*compiled, error) {
	c := new(compiled)
	if err := c.read([]byte(source)); err != nil {
		return nil, fmt.Errorf("toolset: the definition %.60q: %w", source, err)
	}
	fail := func(member string, err error) (*compiled, error) {
		return nil, fmt.Errorf("toolset: the %s of the tool %q: %w", member, c.definition.Name, err)
	}
	var err error
	c.input, err = trustedSchemaLimits.Compile(c.definition.InputSchema)
	if err == nil {
		c.bindings, err = headers.Compile(c.definition.InputSchema)
	}
	if err != nil {
		return fail("inputSchema", err)
	}
	if c.definition.OutputSchema != nil {
		c.output, err = trustedSchemaLimits.Compile(c.definition.OutputSchema)
	}
	if err != nil {
		return fail("outputSchema", err)
	}
	return c, nil
}

func (c *compiled) read(source []byte) error {
	text := textfile.Decode(source) // it may be an embedded file
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return err
	}
	return codec.Unmarshal(eras.Latest(), compact.Bytes(), &c.definition)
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
