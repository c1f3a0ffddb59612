// Pin speaks two methods of one revision, with types generated for just those.
package main

import (
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"

	"example.com/pin/wire"
)

//go:generate go tool mcpwire gen -revisions 2026-07-28 -methods tools/list,tools/call -package wire -out wire

func main() {
	table, err := tables.New(wire.Rows())
	if err != nil {
		log.Fatal(err)
	}
	row, _ := table.Lookup(wire.MethodCallTool, "2026-07-28", tables.Client)

	// This revision always has _meta, so it is a plain field here.
	params := &wire.CallToolRequestParams{Name: "forecast", Meta: wire.RequestMetaObject{ProtocolVersion: "2026-07-28"}}
	frame, err := wire.CallTool.AppendRequest(nil, row, jsonrpc.IntID(1), params)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", frame)

	result, err := wire.CallTool.DecodeResult(row, params, []byte(`{"resultType":"complete","content":[{"type":"text","text":"21 °C"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Content[0].(*wire.TextContent).Text)
}
