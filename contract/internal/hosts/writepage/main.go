// Writepage writes the manual's table of hosts. `make generate` runs it in the module's root.
package main

import (
	"log"
	"os"

	"github.com/mcpwire/mcpwire/contract/internal/hosts"
)

func main() {
	if err := os.WriteFile("docs/hosts.md", []byte(hosts.Markdown()), 0o666); err != nil {
		log.Fatal(err)
	}
}
