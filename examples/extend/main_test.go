package main

func Example() {
	main()
	// Output:
	// {"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"notes","version":"1"}}}
	// {"jsonrpc":"2.0","id":1,"result":{"notes":[{"type":"text","text":"buy milk"}]}}
	// {"jsonrpc":"2.0","id":2,"error":{"code":-32602,"message":"invalid params: at /params/query: expected a length of at least 1, found \"\" (revision 2025-06-18)"}}
	// {"jsonrpc":"2.0","id":3,"error":{"code":-32601,"message":"method \"notes/clear\" is not available at 2025-06-18: it arrives in 2026-07-28"}}
	// {"jsonrpc":"2.0","id":4,"result":{"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":{"name":"notes","version":"1"}}}}
	// {"jsonrpc":"2.0","id":5,"result":{"resultType":"complete","notes":[],"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"notes","version":"1"}}}}
}
