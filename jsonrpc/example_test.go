package jsonrpc_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/jsonrpc"
)

func ExampleParse() {
	m, err := jsonrpc.Parse([]byte(`{"jsonrpc":"2.0","id":7,"method":"tools/list","params":{"cursor":"b"}}`))
	fmt.Println(m.Kind, m.ID, m.Method, string(m.Params), err)
	// Output: request 7 tools/list {"cursor":"b"} <nil>
}

func ExampleRefusal() {
	m, err := jsonrpc.Parse([]byte(`{"jsonrpc":"2.0","method":5,"id":7}`))
	reply, _ := jsonrpc.AppendError(nil, m.ID, jsonrpc.Refusal(err))
	fmt.Println(string(reply))
	// Output: {"jsonrpc":"2.0","id":7,"error":{"code":-32600,"message":"not a valid JSON-RPC message: at /method: expected a string, found 5"}}
}

func ExampleParseBatch() {
	items, _ := jsonrpc.ParseBatch([]byte(`[{"jsonrpc":"2.0","id":1,"method":"ping"},{"id":"1","method":"ping"}]`))
	for _, item := range items {
		fmt.Println(item.Message.ID, item.Err)
	}
	// Output:
	// 1 <nil>
	// "1" at /1/jsonrpc: expected this required member, found nothing
}
