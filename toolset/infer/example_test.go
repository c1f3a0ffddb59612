package infer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

type Unit string

func (Unit) JSONSchema() string { return `{"type": "string", "enum": ["celsius", "kelvin"]}` }

func ExampleFunc() {
	type Place struct {
		City string `json:"city" jsonschema:"The city's English name."`
		Unit Unit   `json:"unit,omitzero"`
	}
	type Forecast struct {
		Highs []float64 `json:"highs"`
	}
	set, err := toolset.New(infer.Func("forecast", "Gives the week's highs.", func(context.Context, *dispatch.Call, Place) (Forecast, error) {
		return Forecast{}, nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	tool := set.Definitions()[0]
	fmt.Printf("%s\n%s\n", tool.InputSchema, tool.OutputSchema)
	// Output:
	// {"type":"object","properties":{"city":{"type":"string","description":"The city's English name."},"unit":{"type":"string","enum":["celsius","kelvin"]}},"required":["city"],"additionalProperties":false}
	// {"type":"object","properties":{"highs":{"type":"array","items":{"type":"number"}}},"required":["highs"],"additionalProperties":false}
}
