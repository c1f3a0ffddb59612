package proxy

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// addTextContent gives a result that has only structured content the same as text, which is all that many hosts read.
func (p *Proxy) addTextContent(result *mcptypes.CallToolResult) {
	if len(result.Content) == 0 && result.StructuredContent != nil && !p.config.Strict {
		result.Content = []mcptypes.ContentBlock{&mcptypes.TextContent{Text: string(result.StructuredContent)}}
		p.log.repaired(tables.Server, []repair{{"/result/content", "copied the structured content as text"}}, "method", tables.MethodCallTool)
	}
}

// reviewTools mends what decoding lets pass, and leaves out the tools that a client at rev could not be sent, or would drop.
func (p *Proxy) reviewTools(list *mcptypes.ListToolsResult, rev eras.Revision) {
	var kept []mcptypes.Tool
	for _, tool := range list.Tools {
		var repairs schemaRepairs
		input, output := repairs.inputSchema(tool.InputSchema), repairs.subschema(tool.OutputSchema, "/outputSchema", 0)
		var err error
		if p.config.Strict && len(repairs.done) > 0 {
			err = fmt.Errorf("at %s: only a repair would do: %s", repairs.done[0].pointer, repairs.done[0].what)
		} else {
			p.log.repaired(tables.Server, repairs.done, "tool", tool.Name)
			tool.InputSchema, tool.OutputSchema = input, output
			err = checkTool(&tool, rev)
		}
		if err != nil {
			p.log.leftOut(tables.MethodListTools, tool.Name, err)
			continue
		}
		kept = append(kept, tool)
	}
	list.Tools = kept
}

func checkTool(tool *mcptypes.Tool, rev eras.Revision) error {
	downgraded, _ := mcptypes.Downgrade(rev, tool)
	_, err := codec.Marshal(rev, downgraded)
	if err == nil && !isLegacy(rev) {
		_, err = headers.Compile(tool.InputSchema)
	}
	return err
}

// repairToolText mends the schemas of a tool that has not been decoded.
func repairToolText(tool []byte, name string, log *logger) []byte {
	var repairs schemaRepairs
	tool = rawjson.With(tool, repairs.inputSchema(rawjson.Find(tool, "inputSchema")), "inputSchema")
	tool = rawjson.With(tool, repairs.subschema(rawjson.Find(tool, "outputSchema"), "/outputSchema", 0), "outputSchema")
	if bytes.HasPrefix(tool, []byte("{")) {
		log.repaired(tables.Server, repairs.done, "tool", name)
	}
	return tool
}

// schemaRepairs mends one tool's schemas, in ways that change no verdict on a value.
type schemaRepairs struct{ done []repair }

func (s *schemaRepairs) inputSchema(schema []byte) []byte {
	const pointer = "/inputSchema"
	if string(schema) == "null" {
		schema = nil
	}
	schema = s.subschema(schema, pointer, 0)
	if rawjson.Find(schema, "type") == nil && (schema == nil || schema[0] == '{') { // arguments are always an object
		s.done = append(s.done, repair{pointer, `added "type": "object"`})
		return rawjson.With(schema, []byte(`"object"`), "type")
	}
	return schema
}

// The keywords that hold subschemas: by name, in a list, and just one.
var (
	schemaMaps    = []string{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
	schemaLists   = []string{"allOf", "anyOf", "oneOf", "prefixItems"}
	singleSchemas = []string{"items", "additionalProperties", "contains", "not", "if", "then", "else"}
)

// subschema makes an object of each empty array that stands for one.
func (s *schemaRepairs) subschema(schema []byte, pointer string, depth int) []byte {
	const maxDepth = 32 // each level reads the text below it again
	if isEmptyArray(schema) {
		s.done = append(s.done, repair{pointer, readAsEmpty})
		return []byte("{}")
	}
	if depth == maxDepth || !bytes.Contains(schema, []byte("]")) {
		return schema
	}
	return rawjson.Replace(schema, func(keyword string, value []byte) []byte {
		at := pointer + jsonptr.Step(keyword)
		isMap := slices.Contains(schemaMaps, keyword)
		switch {
		case isMap && isEmptyArray(value), slices.Contains(singleSchemas, keyword):
			return s.subschema(value, at, depth+1)
		case isMap, slices.Contains(schemaLists, keyword):
			return rawjson.Replace(value, func(name string, value []byte) []byte { return s.subschema(value, at+jsonptr.Step(name), depth+1) })
		}
		return value
	})
}
