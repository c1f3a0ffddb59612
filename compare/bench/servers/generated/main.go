// Generated serves the tool on mcpwire, with the types that gen makes of its contract.
package main

//go:generate go run -C ../../../.. ./cmd/mcpwire gen -contract compare/bench/books/contract.json -out compare/bench/servers/generated/wire

import (
	"context"

	"github.com/mcpwire/mcpwire/compare/bench/books"
	"github.com/mcpwire/mcpwire/compare/bench/measured"
	"github.com/mcpwire/mcpwire/compare/bench/servers/generated/wire"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

var catalogue = books.NewCatalogue(func(b books.Book) wire.FindBooksOutputBooksItem {
	return wire.FindBooksOutputBooksItem{ID: b.ID, Title: b.Title, Author: b.Author, Rating: b.Rating, Available: b.Available}
})

type finder struct{}

func (finder) FindBooks(_ context.Context, _ *dispatch.Call, args wire.FindBooksArgs) (wire.FindBooksOutput, error) {
	return wire.FindBooksOutput{Books: catalogue.Find(args.Query, int(args.Limit))}, nil
}

func main() {
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "books", Version: "1"}})
	wire.Register(router, finder{})
	handler, err := streamable.NewHandler(router, streamable.Options{})
	measured.Check(err)
	measured.Main(func() error { return stdio.Serve(context.Background(), router, stdio.Options{}) }, handler)
}
