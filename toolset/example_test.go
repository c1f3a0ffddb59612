package toolset_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
)

func Example() {
	type Terms struct {
		A int `json:"a"`
		B int `json:"b"`
	}
	add := toolset.Define[Terms, int](`{
		"name": "add",
		"inputSchema": {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer", "minimum": 0}}},
		"outputSchema": {"type": "integer"}
	}`)
	set, err := toolset.New(add.Handle(func(ctx context.Context, c *dispatch.Call, t Terms) (int, error) {
		return t.A + t.B, nil
	}))
	if err != nil {
		log.Fatal(err)
	}

	client := connect(set) // set.NewRouter, behind any transport
	defer client.Close()
	fmt.Println(add.Call(context.Background(), client, Terms{A: 2, B: 3}))
	fmt.Println(add.Call(context.Background(), client, Terms{A: 2, B: -3}))
	// Output:
	// 5 <nil>
	// 0 invalid arguments for the tool "add": /b must be at least 0, not -3
}

func ExampleNullable() {
	type Edit struct {
		Title toolset.Nullable[string] `json:"title,omitzero"`
		Owner toolset.Nullable[string] `json:"owner,omitzero"`
		Due   toolset.Nullable[string] `json:"due,omitzero"`
	}
	text, _ := json.Marshal(Edit{Title: toolset.Some("Plan"), Owner: toolset.Null[string]()})
	fmt.Printf("%s\n", text)
	// Output: {"title":"Plan","owner":null}
}

func ExampleDefineFunc() {
	colors := []string{"red", "green"} // as from a program's configuration
	paint := toolset.DefineFunc[map[string]string, string](func() (mcptypes.Tool, error) {
		choices, err := json.Marshal(colors)
		schema := fmt.Appendf(nil, `{"type":"object","properties":{"color":{"enum":%s}}}`, choices)
		return mcptypes.Tool{Name: "paint", InputSchema: schema}, err
	})
	definition, err := paint.Definition()
	fmt.Println(string(definition.InputSchema), err)
	// Output: {"type":"object","properties":{"color":{"enum":["red","green"]}}} <nil>
}
