// Own serves the tool on mcpwire, with hand-written types.
package main

import (
	"context"
	"encoding/json"

	"github.com/mcpwire/mcpwire/compare/bench/books"
	"github.com/mcpwire/mcpwire/compare/bench/measured"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func find(_ context.Context, _ *dispatch.Call, search books.Search) (books.Found, error) {
	return books.Find(search), nil
}

func main() {
	definition, err := json.Marshal(books.Tool)
	measured.Check(err)
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "books", Version: "1"}})
	toolset.Register(router, toolset.Define[books.Search, books.Found](string(definition)).Handle(find))
	handler, err := streamable.NewHandler(router, streamable.Options{})
	measured.Check(err)
	measured.Main(func() error { return stdio.Serve(context.Background(), router, stdio.Options{}) }, handler)
}
