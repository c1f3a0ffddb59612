// Gosdk serves the tool on go-sdk, which validates the arguments and output of a typed tool.
package main

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpwire/mcpwire/compare/bench/books"
	"github.com/mcpwire/mcpwire/compare/bench/measured"
)

func find(_ context.Context, _ *mcp.CallToolRequest, search books.Search) (*mcp.CallToolResult, books.Found, error) {
	return nil, books.Find(search), nil
}

func main() {
	s, t := mcp.NewServer(&mcp.Implementation{Name: "books", Version: "1"}, nil), books.Tool
	mcp.AddTool(s, &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema, OutputSchema: t.OutputSchema}, find)
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, options)
	measured.Main(func() error { return s.Run(context.Background(), &mcp.StdioTransport{}) }, handler)
}
