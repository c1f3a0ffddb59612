package tools_test

import (
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/gen/internal/tools"
)

func ExampleGenerate() {
	list := `[{"name": "store", "inputSchema": {"type": "object", "properties": {"key": {"type": "string"}, "value": true}}}]`
	p, err := tools.Generate("tools.json", []byte(list), "kv")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Typed, "of", p.Arguments)
	fmt.Println(p.Notices[0])
	// Output:
	// 1 of 2
	// tools.json:1:96: /0/inputSchema/properties/value: StoreArgs.Value stays raw JSON: it may be any JSON value
}
