package dispatchtest_test

import (
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/dispatchtest"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

func ExampleNewClient() {
	ctx := context.Background()
	tool := infer.Define[struct{}, string](mcptypes.Tool{Name: "revision"})
	server := mcpwire.NewServer("test", "1", mcpwire.Config{}, tool.Handle(func(_ context.Context, c *mcpwire.Call, _ struct{}) (string, error) {
		return string(c.Revision()), nil
	}))

	for _, rev := range []eras.Revision{eras.V20241105, eras.V20260728} {
		client := dispatchtest.NewClient(server.Router, dispatch.ClientConfig{Revisions: []eras.Revision{rev}})
		fmt.Println(tool.Call(ctx, client, struct{}{}))
		client.Close()
	}
	// Output:
	// 2024-11-05 <nil>
	// 2026-07-28 <nil>
}
