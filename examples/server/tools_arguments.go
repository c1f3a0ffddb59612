package main

import (
	"context"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

// argumentTools show what a tool's schemas can say.
func argumentTools() []toolset.Entry {
	return []toolset.Entry{
		infer.Func("greet", "Greets someone by name.", greet),
		infer.Func("count_words", "Counts the words of a text, and returns structured content.", countWords),
		infer.Func("route_by_region", "Names the region that a request is for. Over HTTP a header repeats it, for proxies.", routeByRegion),
		toolset.Define[map[string]any, string](`{
			"name": "json_schema_2020_12_tool",
			"description": "Checks a contact against a schema with references, composition and a condition.",
			"inputSchema": ` + contactSchema + `
		}`).Handle(func(context.Context, *dispatch.Call, map[string]any) (string, error) {
			return "The contact is valid.", nil
		}),
	}
}

const contactSchema = `{
	"$schema": "https://json-schema.org/draft/2020-12/schema",
	"type": "object",
	"additionalProperties": false,
	"properties": {
		"name": {"type": "string"},
		"email": {"type": "string"},
		"phone": {"type": "string"},
		"contactMethod": {"type": "string", "enum": ["phone", "email"]},
		"address": {"$ref": "#/$defs/address"}
	},
	"if": {"required": ["contactMethod"], "properties": {"contactMethod": {"const": "phone"}}},
	"then": {"required": ["phone"]},
	"else": {"required": ["email"]},
	"allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
	"$defs": {
		"address": {
			"$anchor": "addressDef",
			"type": "object",
			"properties": {"city": {"type": "string"}, "street": {"type": "string"}}
		}
	}
}`

type person struct {
	Name string `json:"name"`
}

func greet(_ context.Context, _ *dispatch.Call, p person) (string, error) {
	return "Hello, " + p.Name + "!", nil
}

type passage struct {
	Text string `json:"text"`
}

type wordCount struct {
	Words int `json:"words"`
}

func countWords(_ context.Context, _ *dispatch.Call, p passage) (wordCount, error) {
	return wordCount{len(strings.Fields(p.Text))}, nil
}

type region string

func (region) JSONSchema() string { return `{"type": "string", "x-mcp-header": "Region"}` }

type route struct {
	Region region `json:"region"`
}

func routeByRegion(_ context.Context, _ *dispatch.Call, r route) (string, error) {
	return "Routed to " + string(r.Region) + ".", nil
}
