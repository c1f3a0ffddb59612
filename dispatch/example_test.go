package dispatch_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func Example() {
	r := dispatch.NewRouter(tables.Core(), dispatch.Config{Info: mcptypes.Implementation{Name: "greeter", Version: "1"}})
	dispatch.Handle(r, tables.CallTool, func(_ context.Context, c *dispatch.Call, _ *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: "hello, " + string(c.Revision())}}}, nil
	})

	conn := r.NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	for _, frame := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"greet"}}`,
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"greet","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
	} {
		reply := conn.Serve(context.Background(), dispatch.Inbound{Frame: []byte(frame)})
		fmt.Printf("%s\n", reply.Frame)
	}
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"greeter","version":"1"}}}
	// {"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":"hello, 2025-06-18"}]}}
	// {"jsonrpc":"2.0","id":3,"result":{"resultType":"complete","content":[{"type":"text","text":"hello, 2026-07-28"}],"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"greeter","version":"1"}}}}
}

// direct is the smallest carrier: it hands a client's frames to a Conn in the same process.
type direct struct {
	conn    *dispatch.Conn
	receive func([]byte)
}

func (d *direct) Start(receive func([]byte), _ func(error)) { d.receive = receive }
func (d *direct) HTTP() bool                                { return false }
func (d *direct) Close() error                              { d.conn.Close(); return nil }

func (d *direct) Send(ctx context.Context, out dispatch.Outbound) error {
	send := func(_ context.Context, frame []byte) error { d.receive(frame); return nil }
	if reply := d.conn.Serve(ctx, dispatch.Inbound{Frame: out.Frame, Send: send}); reply.Frame != nil {
		d.receive(reply.Frame)
	}
	return nil
}

// connect returns a client that calls r at one revision.
func connect(r *dispatch.Router, rev eras.Revision) *dispatch.Client {
	return dispatch.NewClient(nil, &direct{conn: r.NewConn(dispatch.ConnOptions{})}, dispatch.ClientConfig{
		Info:      mcptypes.Implementation{Name: "shell", Version: "1"},
		Revisions: []eras.Revision{rev},
	})
}

func ExampleCall_Elicit() {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "files", Version: "1"}})
	dispatch.Handle(r, tables.CallTool, func(_ context.Context, c *dispatch.Call, _ *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		answer, err := c.Elicit("confirm", &mcptypes.ElicitRequestFormParams{Message: "Delete it?"})
		if err != nil {
			return nil, err
		}
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: string(answer.Action)}}}, nil
	})

	for _, rev := range []eras.Revision{eras.V20250618, eras.V20260728} {
		client := connect(r, rev)
		dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionDecline}, nil
		})
		result, err := dispatch.Do(context.Background(), client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "delete"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rev, result.Text())
		client.Close()
	}
	// Output:
	// 2025-06-18 decline
	// 2026-07-28 decline
}

func ExampleCompletionPage() {
	page := dispatch.CompletionPage(make([]string, 250)).Completion
	fmt.Println(len(page.Values), page.GetTotal(), page.GetHasMore())
	// Output: 100 250 true
}

func ExampleSortedTools() {
	tools := []mcptypes.Tool{{Name: "write"}, {Name: "read"}}
	fmt.Println(dispatch.SortedTools(tools)[0].Name, tools[0].Name)
	// Output: read write
}
