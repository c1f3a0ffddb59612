package beside

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func fromSDK(rev eras.Revision, from any, to codec.Value) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return codec.Unmarshal(rev, data, to, codec.Lenient(nil))
}

func toSDK(rev eras.Revision, from codec.Value, to any) error {
	data, err := codec.Marshal(rev, from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example_downgrade() {
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.ResourceLink{Name: "report", URI: "file:///report.txt"}}}

	var ours mcptypes.CallToolResult
	check(fromSDK(eras.Latest(), result, &ours))
	older, changes := mcptypes.Downgrade(eras.V20250326, &ours)
	var theirs mcp.CallToolResult
	check(toSDK(eras.V20250326, older, &theirs))
	fmt.Printf("%T, %d change\n", theirs.Content[0], len(changes))
	// Output: *mcp.TextContent, 1 change
}

func Example_unknownMembers() {
	var ours mcptypes.Prompt
	check(codec.Unmarshal(eras.Latest(), []byte(`{"name":"a","vendor":1,"_meta":{"id":9007199254740993}}`), &ours))
	var theirs mcp.Prompt
	check(toSDK(eras.Latest(), &ours, &theirs))
	check(fromSDK(eras.Latest(), &theirs, &ours))
	data, err := codec.Marshal(eras.Latest(), &ours)
	check(err)
	fmt.Printf("%s\n", data)
	// Output: {"name":"a","_meta":{"id":9007199254740992}}
}

func Example_inOneProcess() {
	ctx := context.Background()
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "greet"},
		func(_ context.Context, _ *mcp.CallToolRequest, in struct{ Name string }) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Hello, " + in.Name}}}, nil, nil
		})

	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	_, err := server.Connect(ctx, &mcp.IOTransport{Reader: serverIn, Writer: serverOut}, nil)
	check(err)
	client := dispatch.NewClient(tables.Core(), stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{}),
		dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "wire", Version: "1"}})
	defer client.Close()

	result, err := dispatch.Do(ctx, client, tables.CallTool,
		&mcptypes.CallToolRequestParams{Name: "greet", Arguments: json.RawMessage(`{"Name":"Lisbon"}`)})
	check(err)
	fmt.Println(result.Content[0].(*mcptypes.TextContent).Text)
	// Output: Hello, Lisbon
}
