package schema_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/schema"
)

func ExampleRevisions() {
	fmt.Println("oldest:", schema.Revisions()[0])
	// Output: oldest: 2024-11-05
}

func ExampleSource() {
	source, err := schema.Source("2026-07-28")
	if err != nil {
		log.Fatal(err)
	}
	var document struct {
		Definitions map[string]struct{ Description string } `json:"$defs"`
	}
	if err := json.Unmarshal(source, &document); err != nil {
		log.Fatal(err)
	}
	fmt.Println(document.Definitions["Tool"].Description)
	// Output: A function that a server offers and a model may call.
}
