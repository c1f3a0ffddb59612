package check

import (
	"bytes"
	"errors"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// A listedTool is what a tool's calls and results are held to.
type listedTool struct {
	name          string
	input, output toolSchema
	headers       *headers.Bindings // set when first needed
	triedHeaders  bool
}

// A toolSchema is compiled when it is first needed.
type toolSchema struct {
	text     []byte // nil if the tool has none
	tried    bool
	compiled *validate.Schema
}

// bindings returns nil, which mirrors nothing, for annotations that were reported with the list.
func (t *listedTool) bindings() *headers.Bindings {
	if !t.triedHeaders {
		t.headers, _ = headers.Compile(t.input.text)
		t.triedHeaders = true
	}
	return t.headers
}

// checkTools checks the tools of a list's result at a pointer, and notes their
// schemas. The decoded result, which may be nil, only saves time.
func (c *Conversation) checkTools(rev eras.Revision, at string, text []byte, result codec.Value) {
	c.noteTools(text, result)
	// Compiling schemas is slow, and a server sends the same list again and again.
	isNew := func(text []byte) bool {
		return c.isNew(RuleToolSchema, string(rev), strconv.FormatUint(maphash.Bytes(hashSeed, text), 36))
	}
	if !isNew(text) {
		return
	}
	if tools := rawjson.Find(text, "tools"); isNew(tools) {
		faults, _ := validate.Tools(rev, tools) // what is no array of tools is already invalid
		for _, fault := range faults {
			c.reportTool(at+"/tools"+fault.Pointer, fault)
		}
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

func (c *Conversation) noteTools(text []byte, result codec.Value) {
	if list, ok := result.(*mcptypes.ListToolsResult); ok {
		for i := range list.Tools {
			c.noteTool(list.Tools[i].Name, list.Tools[i].InputSchema, list.Tools[i].OutputSchema)
		}
		return
	}
	for _, tool := range rawjson.Items(rawjson.Find(text, "tools")) {
		c.noteTool(rawjson.Text(rawjson.Find(tool, "name")), rawjson.Find(tool, "inputSchema"), rawjson.Find(tool, "outputSchema"))
	}
}

func (c *Conversation) noteTool(name string, input, output []byte) {
	input, output = objectOrNil(input), objectOrNil(output)
	if known := c.tools[name]; known == nil || !bytes.Equal(known.input.text, input) || !bytes.Equal(known.output.text, output) {
		name = strings.Clone(name)
		putBounded(c.tools, name, &listedTool{name: name, input: toolSchema{text: bytes.Clone(input)}, output: toolSchema{text: bytes.Clone(output)}})
	}
}

// checkArguments holds a call to its tool's inputSchema, if the tool was listed.
func (c *Conversation) checkArguments(tool *listedTool, arguments []byte) {
	if tool == nil {
		return
	}
	if schema := c.compile(&tool.input); schema != nil {
		c.reportVerdict(SeverityWarning, RuleInputSchema, "/params/arguments", schema.ValidateArguments(arguments), "inputSchema", tool, &tool.input)
	}
}

// checkOutput checks a result's structured content, and holds a successful one to its tool's outputSchema.
func (c *Conversation) checkOutput(r *request, result *mcptypes.CallToolResult) {
	const pointer = "/result/structuredContent"
	if r.rev < eras.V20250618 {
		return
	}
	if result.StructuredContent != nil && !slices.ContainsFunc(result.Content, isText) && c.isNew(RuleStructuredText, "", peertext.Quote(r.subject)) {
		c.warnf(RuleStructuredText, "/result/content", "has no text beside the structuredContent, and many clients show only content: repeat the JSON in a text block (reported once for each tool)")
	}
	tool := r.tool
	switch {
	case tool == nil || tool.output.text == nil || result.GetIsError():
	case result.StructuredContent == nil:
		c.errorf(RuleOutputSchema, pointer, "is missing, though tool %s lists an outputSchema: send it, or set isError", peertext.Quote(tool.name))
	case c.compile(&tool.output) != nil:
		c.reportVerdict(SeverityError, RuleOutputSchema, pointer, tool.output.compiled.Validate(result.StructuredContent), "outputSchema", tool, &tool.output)
	}
}

func isText(block mcptypes.ContentBlock) bool {
	_, ok := block.(*mcptypes.TextContent)
	return ok
}

// reportVerdict reports what one of a tool's schemas says of the value at a pointer.
func (c *Conversation) reportVerdict(severity Severity, rule Rule, pointer string, verdict error, member string, tool *listedTool, schema *toolSchema) {
	if verdict == nil {
		return
	}
	whose := "the " + member + " of tool " + peertext.Quote(tool.name)
	if invalid, ok := errors.AsType[*validate.Error](verdict); ok {
		c.reportFaults(severity, rule, pointer, invalid, "by "+whose)
	} else if limit, ok := errors.AsType[*validate.LimitError](verdict); ok && limit.Limit == "Time" {
		// Or each further call, however small, could take as long.
		schema.compiled, c.schemas[string(schema.text)] = nil, nil
		c.warnf(rule, pointer, "was not checked, nor will later values be (%v): simplify %s", verdict, whose)
	} else {
		c.warnf(rule, pointer, "was not checked (%v): simplify %s", verdict, whose)
	}
}

// compile returns a compiled schema, or nil for one whose failure or slowness has
// been reported. Schemas outlive lists and sessions, which repeat them.
func (k *checker) compile(s *toolSchema) *validate.Schema {
	const limit = 256
	if s.tried || s.text == nil {
		return s.compiled
	}
	schema, known := k.schemas[string(s.text)]
	if !known {
		if len(k.schemas) >= limit {
			clear(k.schemas)
		}
		schema, _ = validate.Compile(s.text)
		k.schemas[string(s.text)] = schema
	}
	s.tried, s.compiled = true, schema
	return schema
}
