// Mcpwire is a stdio server with one tool, on mcpwire.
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
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "small", Version: "1"}})
	dispatch.Handle(r, tables.ListTools, func(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
		return &mcptypes.ListToolsResult{Tools: []mcptypes.Tool{{Name: "nothing", InputSchema: json.RawMessage(`{"type":"object"}`)}}}, nil
	})
	dispatch.Handle(r, tables.CallTool, func(context.Context, *dispatch.Call, *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		return new(mcptypes.CallToolResult), nil
	})
	if err := stdio.Serve(context.Background(), r, stdio.Options{}); err != nil {
		log.Fatal(err)
	}
}
