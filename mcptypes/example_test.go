package mcptypes_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func Example() {
	result := &mcptypes.CallToolResult{
		Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: "21 °C"}},
		IsError: new(false),
	}
	for _, rev := range []eras.Revision{eras.V20260728, eras.V20241105} {
		data, err := codec.Marshal(rev, result)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(string(data))
	}
	// Output:
	// {"resultType":"complete","content":[{"type":"text","text":"21 °C"}],"isError":false}
	// {"content":[{"type":"text","text":"21 °C"}],"isError":false}
}

func ExampleUnmarshalContentBlock() {
	block, err := mcptypes.UnmarshalContentBlock(eras.V20251125, []byte(`{"data":"aGk=","mimeType":"audio/wav","type":"audio"}`))
	if err != nil {
		log.Fatal(err)
	}
	if audio, ok := block.(*mcptypes.AudioContent); ok {
		data, err := audio.Data.Decode()
		fmt.Println(audio.MIMEType, string(data), err)
	}
	// Output: audio/wav hi <nil>
}

func ExampleDowngrade() {
	result := &mcptypes.CallToolResult{StructuredContent: json.RawMessage(`[2, 3, 5]`)}
	_, err := codec.Marshal(eras.V20251125, result)
	fmt.Println(err)

	result, changes := mcptypes.Downgrade(eras.V20251125, result)
	data, _ := codec.Marshal(eras.V20251125, result)
	fmt.Println(changes)
	fmt.Println(string(data))
	// Output:
	// at /structuredContent: expected an object, found an array (revision 2025-11-25)
	// [at /structuredContent: wrote structured content as text]
	// {"content":[{"type":"text","text":"[2,3,5]"}]}
}
