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
