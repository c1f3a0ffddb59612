// Hello is the smallest server: one tool, for clients of either era, on
// standard input and output.
package main

import (
	"context"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

type Person struct {
	Name string `json:"name"`
}

var greet = toolset.Define[Person, string](`{"name": "greet", "description": "Greets someone by name.",
	"inputSchema": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}}`)

func main() {
	tools, err := toolset.New(greet.Handle(func(_ context.Context, _ *dispatch.Call, p Person) (string, error) {
		return "Hello, " + p.Name + "!", nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	router := tools.NewRouter(dispatch.Config{Info: mcptypes.Implementation{Name: "hello", Version: "1.0.0"}})
	if err := stdio.Serve(context.Background(), router, stdio.Options{}); err != nil {
		log.Fatal(err)
	}
}
