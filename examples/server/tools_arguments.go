package main

import (
	"context"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
)

// argumentTools show what a tool's schemas can say.
func argumentTools() []*tool {
	return []*tool{{
		name:        "greet",
		description: "Greets someone by name.",
		input:       oneString("name"),
		run:         withArguments(greet),
	}, {
		name:        "count_words",
		description: "Counts the words of a text, and returns structured content.",
		input:       oneString("text"),
		output:      `{"type": "object", "properties": {"words": {"type": "integer"}}, "required": ["words"]}`,
		run:         withArguments(countWords),
	}, {
		name:        "route_by_region",
		description: "Names the region that a request is for. Over HTTP a header repeats it, for proxies.",
		input: `{
			"type": "object",
			"properties": {"region": {"type": "string", "x-mcp-header": "Region"}},
			"required": ["region"],
			"additionalProperties": false
		}`,
		run: withArguments(routeByRegion),
	}, {
		name:        "json_schema_2020_12_tool",
		description: "Checks a contact against a schema with references, composition and a condition.",
		input:       contactSchema,
		run:         always(say("The contact is valid.")),
	}}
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

func greet(_ context.Context, _ *dispatch.Call, a struct{ Name string }) (*toolResult, error) {
	return say("Hello, %s!", a.Name), nil
}

func countWords(_ context.Context, _ *dispatch.Call, a struct{ Text string }) (*toolResult, error) {
	count := jsonObject("words", len(strings.Fields(a.Text)))
	result := say("%s", count) // for clients that read no structured content
	result.StructuredContent = count
	return result, nil
}

func routeByRegion(_ context.Context, _ *dispatch.Call, a struct{ Region string }) (*toolResult, error) {
	return say("Routed to %s.", a.Region), nil
}
