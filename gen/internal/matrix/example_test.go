package matrix_test

import (
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/schema"
)

func ExampleBuild() {
	in, err := load.Dir(schema.FS(), load.BuiltIn)
	if err != nil {
		log.Fatal(err)
	}
	types, err := model.Build(in)
	if err != nil {
		log.Fatal(err)
	}
	table, err := matrix.Build(in, types)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range table.Methods {
		if m.Method == "initialize" {
			for _, c := range m.Cells[6:] {
				fmt.Println(c.Revision, c.Sender, c.Status)
			}
		}
	}
	// Output:
	// 2025-11-25 client active
	// 2025-11-25 server not-yet
	// 2026-07-28 client removed
	// 2026-07-28 server not-yet
}
