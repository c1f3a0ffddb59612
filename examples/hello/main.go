// Hello is the smallest server: one tool, for clients of either era, on
// standard input and output.
package main

import (
	"context"
	"log"

	"github.com/mcpwire/mcpwire"
)

type Person struct {
	Name string `json:"name"`
}

func greet(_ context.Context, _ *mcpwire.Call, p Person) (string, error) {
	return "Hello, " + p.Name + "!", nil
}

func main() {
	server := mcpwire.NewServer("hello", "1.0.0", mcpwire.Config{}, mcpwire.Tool("greet", "Greets someone by name.", greet))
	if err := server.ServeStdio(context.Background()); err != nil {
		log.Fatal(err)
	}
}
