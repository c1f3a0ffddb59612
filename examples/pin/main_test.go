package main

func Example() {
	main()
	// Output:
	// {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"forecast","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
	// 21 °C
}
