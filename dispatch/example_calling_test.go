package dispatch_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func ExamplePages() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "prompts", Version: "1"}})
	dispatch.Handle(r, tables.ListPrompts, func(_ context.Context, _ *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*mcptypes.ListPromptsResult, error) {
		if p.GetCursor() == "" {
			return &mcptypes.ListPromptsResult{Prompts: []mcptypes.Prompt{{Name: "review"}}, NextCursor: new("2")}, nil
		}
		return &mcptypes.ListPromptsResult{Prompts: []mcptypes.Prompt{{Name: "summarize"}}}, nil
	})
	client := connect(r, eras.Latest())
	defer client.Close()

	for page, err := range dispatch.Pages(context.Background(), client, tables.ListPrompts, nil) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(page.Prompts[0].Name)
	}
	// Output:
	// review
	// summarize
}

func ExampleAsk() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "files", Version: "1"}})
	dispatch.Handle(r, tables.CallTool, func(_ context.Context, c *dispatch.Call, _ *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		answer, err := dispatch.Ask(c, "where", tables.ListRoots, nil)
		if err != nil {
			fmt.Println("asking")
			return nil, err // the handler is called again, with the answer
		}
		fmt.Println("working in", answer.Roots[0].URI)
		return new(mcptypes.CallToolResult), nil
	})
	client := connect(r, eras.Latest())
	defer client.Close()
	dispatch.Answer(client, tables.ListRoots, func(context.Context, *mcptypes.ListRootsRequestParams) (*mcptypes.ListRootsResult, error) {
		return &mcptypes.ListRootsResult{Roots: []mcptypes.Root{{URI: "file:///src"}}}, nil
	})

	if _, err := dispatch.Do(context.Background(), client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "tidy"}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// asking
	// working in file:///src
}

func ExampleRouter_Use() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "quiet", Version: "1"}})
	r.Use(func(next dispatch.Handler) dispatch.Handler {
		return func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
			fmt.Println(c.Method(), "at", c.Revision())
			return next(ctx, c, params)
		}
	})
	client := connect(r, eras.V20260728)
	defer client.Close()

	if _, err := client.Connect(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output: server/discover at 2026-07-28
}
