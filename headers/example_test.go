package headers_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/mcpwire/mcpwire/headers"
)

func Example() {
	h := map[string][]string{}
	if err := headers.Set(h, headers.Name, "météo"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(h)
	fmt.Println(headers.Verify(h, headers.Name, "météo"))
	fmt.Println(headers.Verify(h, headers.Name, "weather"))
	// Output:
	// map[Mcp-Name:[=?base64?bcOpdMOpbw==?=]]
	// <nil>
	// header mismatch: Mcp-Name is "météo" but the body has "weather"
}

func ExampleCompile() {
	tool, err := headers.Compile([]byte(`{"properties": {"zone": {"type": "string", "x-mcp-header": "Zone"}}}`))
	if err != nil {
		log.Fatal(err)
	}
	h := map[string][]string{}
	if err := tool.Set(h, []byte(`{"zone": "north"}`)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(h)
	fmt.Println(tool.Verify(h, []byte(`{"zone": "south"}`)))
	fmt.Println(strings.Join(headers.AllowList(tool, tool, nil), ", "))
	// Output:
	// map[Mcp-Param-Zone:[north]]
	// header mismatch: Mcp-Param-Zone is "north" but the body has "south"
	// Accept, Authorization, Content-Type, Last-Event-Id, Mcp-Method, Mcp-Name, Mcp-Param-Zone, Mcp-Protocol-Version, Mcp-Session-Id
}
