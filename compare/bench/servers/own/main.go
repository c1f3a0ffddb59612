// Own serves the tool on mcpwire, with hand-written types, as the README's server does.
package main

import (
	"context"

	"github.com/mcpwire/mcpwire"
	"github.com/mcpwire/mcpwire/compare/bench/books"
	"github.com/mcpwire/mcpwire/compare/bench/measured"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset/infer"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func find(_ context.Context, _ *mcpwire.Call, search books.Search) (books.Found, error) {
	return books.Find(search), nil
}

func main() {
	// This is what mcpwire.Tool does, but with the schemas that the other servers have.
	t := books.Tool
	tool := infer.Define[books.Search, books.Found](mcptypes.Tool{Name: t.Name, Description: &t.Description, InputSchema: t.InputSchema, OutputSchema: t.OutputSchema})
	server := mcpwire.NewServer("books", "1", mcpwire.Config{}, tool.Handle(find))
	handler, err := streamable.NewHandler(server.Router, streamable.Options{})
	measured.Check(err)
	measured.Main(func() error { return server.ServeStdio(context.Background()) }, handler)
}
