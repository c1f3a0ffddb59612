// Mcpgo serves the tool on mcp-go, with its validation of arguments and output turned on.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpwire/mcpwire/compare/bench/books"
	"github.com/mcpwire/mcpwire/compare/bench/measured"
)

func find(_ context.Context, _ mcp.CallToolRequest, search books.Search) (books.Found, error) {
	return books.Find(search), nil
}

func main() {
	s, t := server.NewMCPServer("books", "1", server.WithInputSchemaValidation(), server.WithOutputSchemaValidation()), books.Tool
	tool := mcp.Tool{Name: t.Name, Description: t.Description, RawInputSchema: t.InputSchema, RawOutputSchema: t.OutputSchema}
	s.AddTool(tool, mcp.NewStructuredToolHandler(find))
	measured.Main(func() error { return server.ServeStdio(s) }, server.NewStreamableHTTPServer(s, server.WithStateLess(true)))
}
