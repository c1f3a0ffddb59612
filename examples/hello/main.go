// Hello is the smallest server: one tool, for clients of either era, on
// standard input and output.
package main

import (
	"context"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

type Person struct {
	Name string `json:"name"`
}

func greet(_ context.Context, _ *dispatch.Call, p Person) (string, error) {
	return "Hello, " + p.Name + "!", nil
}

func main() {
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "hello", Version: "1.0.0"}})
	toolset.Register(router, infer.Func("greet", "Greets someone by name.", greet))
	if err := stdio.Serve(context.Background(), router, stdio.Options{}); err != nil {
		log.Fatal(err)
	}
}
