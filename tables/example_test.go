package tables_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func ExampleTable_Lookup() {
	row, known := tables.Core().Lookup("ping", eras.V20260728, tables.Client)
	fmt.Println(known, row.Status, row.Since)
	fmt.Println(row.Reason)
	// Output:
	// true removed 2026-07-28
	// there is no session to keep alive
}

func ExampleKeep() {
	t, err := tables.Core().With(tables.Keep(tables.Ping))
	if err != nil {
		log.Fatal(err)
	}
	row, _ := t.Lookup(tables.MethodPing, eras.V20260728, tables.Client)
	frame, err := tables.Ping.AppendResponse(nil, row, jsonrpc.IntID(1), &mcptypes.EmptyResult{})
	fmt.Println(string(frame), err)
	// Output: {"jsonrpc":"2.0","id":1,"result":{"resultType":"complete"}} <nil>
}

// A gateway needs no static types to check a request.
func ExampleRow_DecodeParams() {
	m, err := jsonrpc.Parse([]byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":7}}`))
	if err != nil {
		log.Fatal(err)
	}
	row, _ := tables.Core().Lookup(m.Method, eras.V20251125, tables.Client)
	_, err = row.DecodeParams(m.Params)
	fmt.Println(err)
	// Output: at /params/name: expected a string, found 7 (revision 2025-11-25)
}

func ExampleInterim() {
	row, _ := tables.Core().Lookup(tables.MethodCallTool, eras.V20260728, tables.Client)
	_, err := tables.CallTool.DecodeResult(row, nil, []byte(`{"resultType":"input_required","requestState":"s1"}`))
	if interim, ok := errors.AsType[*tables.Interim](err); ok {
		if more, ok := interim.Result.(*mcptypes.InputRequiredResult); ok {
			fmt.Println("retry with", more.GetRequestState())
		}
	}
	// Output: retry with s1
}

func ExampleTable_TranslateError() {
	notFound := &jsonrpc.Error{Code: tables.CodeResourceNotFound, Message: "no such resource"}
	fmt.Println(tables.Core().TranslateError(notFound, eras.V20251125))
	fmt.Println(tables.Core().TranslateError(notFound, eras.V20260728))
	// Output:
	// no such resource (code -32002)
	// no such resource (code -32602)
}

func ExampleTable_Decode() {
	frame := []byte(`{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"text","text":"21 °C"}]}}`)
	pending := func(id jsonrpc.ID) (string, codec.Value, bool) {
		return tables.MethodCallTool, nil, id == jsonrpc.IntID(7)
	}
	message, result, err := tables.Core().Decode(eras.V20251125, tables.Server, frame, pending)
	fmt.Printf("%v %T %v\n", message.ID, result, err)
	// Output: 7 *mcptypes.CallToolResult <nil>
}
