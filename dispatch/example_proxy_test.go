package dispatch_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// newProxy serves all that upstream does, but hides a word in the text of tool results.
func newProxy(upstream *dispatch.Client) *dispatch.Router {
	r := dispatch.NewRouter(nil, dispatch.Config{
		Info:     mcptypes.Implementation{Name: "proxy", Version: "1"},
		Describe: upstream.RelayDescription,
		Wire:     dispatch.WireConfig{Downgrade: true},
	})
	r.OnSubscribe(upstream.RelaySubscription)
	r.Fallback(func(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
		result, err := upstream.Relay(ctx, c, params)
		if tool, ok := result.(*mcptypes.CallToolResult); ok && err == nil {
			for _, block := range tool.Content {
				if text, ok := block.(*mcptypes.TextContent); ok {
					text.Text = strings.ReplaceAll(text.Text, "swordfish", "***")
				}
			}
		}
		return result, err
	})
	return r
}

// A proxy edits one member of a modern server's result for a legacy client. The
// members that no revision defines arrive with their own digits.
func ExampleClient_Relay() {
	server := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "vault", Version: "1"}})
	dispatch.Handle(server, tables.CallTool, func(context.Context, *dispatch.Call, *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		result := new(mcptypes.CallToolResult)
		return result, result.UnmarshalJSON([]byte(`{"content":[{"type":"text","text":"It is swordfish.","x-rank":1.50}],"x-cost":3}`))
	})
	upstream := connect(server, eras.V20260728)
	defer upstream.Close()

	conn := newProxy(upstream).NewConn(dispatch.ConnOptions{Stateless: true})
	defer conn.Close()
	reply := conn.Serve(context.Background(), dispatch.Inbound{Frame: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"password"}}`)})
	fmt.Printf("%s\n", reply.Frame)
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"It is ***.","x-rank":1.50}],"x-cost":3}}
}
