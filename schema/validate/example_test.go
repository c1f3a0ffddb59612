package validate_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

func ExampleValidator_Value() {
	result := []byte(`{"content": [{"type": "text", "text": 21}], "isError": "no"}`)
	err := validate.New(tables.Core()).Value(eras.V20251125, "CallToolResult", result)
	if invalid, ok := errors.AsType[*validate.Error](err); ok {
		for _, fault := range invalid.Faults {
			fmt.Println(fault)
		}
	}
	// Output:
	// /content/0/text must be a string, not the number 21
	// /isError must be a boolean, not "no"
}

func ExampleValidator_Frame() {
	v := validate.New(tables.Core())
	frame := validate.Frame{
		Revision: eras.V20251125,
		Sender:   tables.Server,
		Data:     []byte(`{"jsonrpc": "2.0", "id": 1, "result": {"tools": null, "ttlMs": 0}}`),
		Request:  []byte(`{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`),
	}
	fmt.Println(v.Frame(frame))
	fmt.Println(v.ForeignInFrame(frame))
	// Output:
	// /result/tools must be an array, not null
	// [{/result/ttlMs [2026-07-28]}] <nil>
}

func ExampleCompile() {
	input, err := validate.Compile([]byte(`{
		"type": "object",
		"properties": {"city": {"type": "string"}, "days": {"type": "integer", "maximum": 14}},
		"required": ["city"]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(input.ValidateArguments([]byte(`{"city": "Oslo", "days": 30}`)))
	fmt.Println(input.ValidateArguments(nil))
	// Output:
	// /days must be at most 14, not 30
	// /city is required but missing
}

func ExampleTools() {
	faults, err := validate.Tools(eras.V20260728, []byte(`[{
		"name": "get weather",
		"inputSchema": {"type": "object", "properties": {"zone": {"type": "string", "x-mcp-header": ""}}}
	}]`))
	if err != nil {
		log.Fatal(err)
	}
	for _, fault := range faults {
		fmt.Println(fault.Rule, fault.Rule.Advisory(), fault.Fault)
	}
	// Output:
	// tool-name true /0/name should hold only ASCII letters, digits, "_", "-" and ".", not " "
	// tool-header false /0/inputSchema/properties/zone/x-mcp-header must not be empty
}
