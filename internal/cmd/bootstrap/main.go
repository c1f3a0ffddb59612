// Bootstrap regenerates this module from package schema. Unlike mcpwire gen it
// imports nothing generated, so it builds when those files are missing or
// broken. `make generate` runs it in the module's root.
package main

import (
	"fmt"
	"os"

	"github.com/mcpwire/mcpwire/gen"
)

func main() {
	summary, err := gen.Run(gen.Config{})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(summary)
}
