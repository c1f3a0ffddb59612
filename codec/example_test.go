package codec_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func Example() {
	result := &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: "21 °C"}}}
	for _, revision := range []eras.Revision{eras.V20241105, eras.V20260728} {
		data, err := codec.Marshal(revision, result)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(string(data))
	}
	fmt.Println(codec.Unmarshal(eras.V20260728, []byte(`{"resultType":"complete","content":7}`), result))
	// Output:
	// {"content":[{"type":"text","text":"21 °C"}]}
	// {"resultType":"complete","content":[{"type":"text","text":"21 °C"}]}
	// at /content: expected an array, found 7 (revision 2026-07-28)
}

func ExampleUnmarshal() {
	var list mcptypes.ListToolsResult
	err := codec.Unmarshal(eras.V20251125, []byte(`{"tools":[{"name":7}]}`), &list)
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		fmt.Println(fault.Pointer, fault.Cause)
	}
	fmt.Println(err)
	// Output:
	// /tools/0/name invalid
	// at /tools/0/name: expected a string, found 7 (revision 2025-11-25)
}

func ExampleLenient() {
	var list mcptypes.ListResourcesResult
	report := func(r codec.Repair) { fmt.Println(r) }
	if err := codec.Unmarshal(eras.V20251125, []byte(`{"resources":null,"nextCursor":null}`), &list, codec.Lenient(report)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// at /resources: read null as an empty list
	// at /nextCursor: dropped a null member
}

func ExampleExtra() {
	var root mcptypes.Root
	if err := codec.Unmarshal(eras.V20251125, []byte(`{"uri":"file:///src","x-pinned":true}`), &root); err != nil {
		log.Fatal(err)
	}
	root.Extra.Set("x-owner", json.RawMessage(`"build"`))
	data, _ := codec.Marshal(eras.V20241105, &root)
	fmt.Println(string(data))
	// Output: {"uri":"file:///src","x-pinned":true,"x-owner":"build"}
}
