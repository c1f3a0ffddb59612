package check

import (
	"bytes"
	"errors"
	"hash/maphash"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// An outputSchema is what a listed tool promises.
type outputSchema struct {
	tool string
	text []byte
}

var listSeed = maphash.MakeSeed()

// checkTools checks an array of tools at a pointer, and notes their output schemas.
// The decoded result, which may be nil, only saves time.
func (c *Conversation) checkTools(rev eras.Revision, at string, tools []byte, result codec.Value) {
	if rev >= eras.V20250618 {
		c.noteOutputs(tools, result)
	}
	// Compiling schemas is slow, and a server sends the same list again and again.
	if !c.isNew(RuleToolSchema, string(rev), strconv.FormatUint(maphash.Bytes(listSeed, tools), 36)) {
		return
	}
	faults, _ := validate.Tools(rev, tools) // what is no array of tools is already invalid
	for _, fault := range faults {
		c.reportTool(at+fault.Pointer, fault)
	}
}

// checkTool is checkTools for a bare tool.
func (c *Conversation) checkTool(rev eras.Revision, tool []byte) {
	faults, _ := validate.Tools(rev, append(append([]byte("["), tool...), ']'))
	for _, fault := range faults {
		c.reportTool(strings.TrimPrefix(fault.Pointer, "/0"), fault)
	}
}

// reportTool reports a fault, unless it is one that the rule invalid covers.
func (c *Conversation) reportTool(pointer string, fault validate.ToolFault) {
	switch fault.Rule {
	case validate.RuleHeader:
		c.errorf(RuleToolHeader, pointer, "%s; an HTTP client drops the tool until that is mended", fault.Message)
	case validate.RuleSchema:
		c.warnf(RuleToolSchema, pointer, "%s; a client that compiles the schema may drop the tool", fault.Message)
	case validate.RuleName, validate.RuleDuplicateName:
		c.warnf(RuleToolName, pointer, "%s", fault.Message)
	}
}

func (c *Conversation) noteOutputs(tools []byte, result codec.Value) {
	if list, ok := result.(*mcptypes.ListToolsResult); ok {
		for i := range list.Tools {
			c.noteOutput(list.Tools[i].Name, list.Tools[i].OutputSchema)
		}
		return
	}
	for _, tool := range rawjson.Items(tools) {
		c.noteOutput(rawjson.Text(rawjson.Find(tool, "name")), rawjson.Find(tool, "outputSchema"))
	}
}

func (c *Conversation) noteOutput(tool string, schema []byte) {
	if known := c.outputs[tool]; objectOrNil(schema) == nil {
		delete(c.outputs, tool)
	} else if known == nil || !bytes.Equal(known.text, schema) {
		tool = strings.Clone(tool)
		putBounded(c.outputs, tool, &outputSchema{tool: tool, text: bytes.Clone(schema)})
	}
}

// checkOutput holds a successful result to its tool's outputSchema.
func (c *Conversation) checkOutput(r *request, result *mcptypes.CallToolResult) {
	const pointer = "/result/structuredContent"
	output := r.output
	if output == nil || result.GetIsError() || r.rev < eras.V20250618 {
		return
	}
	if result.StructuredContent == nil {
		c.errorf(RuleOutputSchema, pointer, "is missing, though tool %s lists an outputSchema: send it, or set isError", peertext.Quote(output.tool))
		return
	}
	schema := c.compile(output.text)
	if schema == nil {
		return
	}
	err := schema.Validate(result.StructuredContent)
	if invalid, ok := errors.AsType[*validate.Error](err); ok {
		c.reportFaults(RuleOutputSchema, pointer, invalid, "by the outputSchema of tool "+peertext.Quote(output.tool))
	} else if err != nil {
		c.warnf(RuleOutputSchema, pointer, "was not checked (%v): simplify the outputSchema of tool %s", err, peertext.Quote(output.tool))
	}
}

// compile returns a compiled schema, or nil for one whose failure was reported
// with its list. Schemas outlive lists and sessions, which repeat them.
func (c *Conversation) compile(text []byte) *validate.Schema {
	const limit = 256
	schema, known := c.schemas[string(text)]
	if !known {
		if len(c.schemas) >= limit {
			clear(c.schemas)
		}
		schema, _ = validate.Compile(text)
		c.schemas[string(text)] = schema
	}
	return schema
}
