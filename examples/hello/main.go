// Hello is the smallest server: one tool, for clients of either era, on
// standard input and output.
package main

import (
	"context"
	"encoding/json"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func main() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "hello", Version: "1.0.0"}})
	dispatch.Handle(r, tables.ListTools, listTools)
	dispatch.Handle(r, tables.CallTool, callTool)
	if err := stdio.Serve(context.Background(), r, stdio.Options{}); err != nil {
		log.Fatal(err)
	}
}

func listTools(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
	return &mcptypes.ListToolsResult{Tools: []mcptypes.Tool{{
		Name:        "greet",
		Description: new("Greets someone by name."),
		InputSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`),
	}}}, nil
}

func callTool(_ context.Context, _ *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
	if p.Name != "greet" {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "there is no tool %q", p.Name)
	}
	var args struct{ Name string }
	if json.Unmarshal(p.Arguments, &args) != nil || args.Name == "" {
		return &mcptypes.CallToolResult{Content: text(`The argument "name" must be a string that is not empty.`), IsError: new(true)}, nil
	}
	return &mcptypes.CallToolResult{Content: text("Hello, " + args.Name + "!")}, nil
}

func text(s string) []mcptypes.ContentBlock {
	return []mcptypes.ContentBlock{&mcptypes.TextContent{Text: s}}
}
