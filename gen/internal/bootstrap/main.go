// Bootstrap regenerates this module from package schema. Unlike mcpwire gen it
// imports nothing generated, so it builds when those files are missing or
// broken. `make generate` runs it in the module's root.
package main

import (
	"fmt"
	"os"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/gen/internal/protocol"
	"github.com/mcpwire/mcpwire/schema"
)

func main() {
	changes, err := plan(".")
	if err == nil {
		err = output.Apply(changes)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// plan returns the changes that bring the module in root up to date.
func plan(root string) ([]output.Change, error) {
	inputs, err := load.Dir(schema.FS(), "schema")
	if err != nil {
		return nil, err
	}
	core, err := protocol.Build(inputs)
	if err != nil {
		return nil, err
	}
	files := output.Files{}
	if err := core.AddModule(files); err != nil {
		return nil, err
	}
	return output.Plan(root, files)
}
