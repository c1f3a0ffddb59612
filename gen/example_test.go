package gen_test

import (
	"fmt"
	"log"
	"os"

	"github.com/mcpwire/mcpwire/gen"
)

func ExampleRun() {
	dir, err := os.MkdirTemp("", "wire")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	summary, err := gen.Run(gen.Config{Package: "wire", Out: dir})
	fmt.Println(summary.Revisions, "revisions; error:", err)
	// Output: 5 revisions; error: <nil>
}

func ExampleDiff() {
	differences, err := gen.Diff(gen.Config{}, "2025-03-26", "2025-06-18")
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range differences {
		if d.Subject == "method" && d.From == "" {
			fmt.Println("new:", d.Name)
		}
	}
	// Output: new: elicitation/create from the server
}
