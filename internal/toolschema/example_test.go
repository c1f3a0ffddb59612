package toolschema_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/internal/toolschema"
)

func ExampleCompile() {
	for _, schema := range []map[string]any{
		{"items": map[string]any{"type": "string"}},
		{"$ref": "https://schemas.invalid/a.json"},
		{"$schema": "http://json-schema.org/draft-03/schema#"},
	} {
		_, subschemas, err := toolschema.Compile(schema, nil)
		fmt.Println(len(subschemas), err)
	}
	// Output:
	// 2 <nil>
	// 0 refers to "https://schemas.invalid/a.json", outside the schema
	// 0 want JSON Schema 2020-12, 2019-09, draft-07, draft-06 or draft-04, found "http://json-schema.org/draft-03/schema#"
}
