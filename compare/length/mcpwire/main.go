// This server has three tools, a template and a prompt, with paging, on mcpwire.
package main

import (
	"context"
	"log"

	"github.com/mcpwire/mcpwire"
)

type Terms struct {
	A int `json:"a"`
	B int `json:"b"`
}

type Total struct {
	Value int `json:"value"`
}

var notes = map[string]string{"plants": "Water them on Fridays."}

func add(_ context.Context, _ *mcpwire.Call, t Terms) (Total, error) {
	return Total{t.A + t.B}, nil
}

func subtract(_ context.Context, _ *mcpwire.Call, t Terms) (Total, error) {
	return Total{t.A - t.B}, nil
}

func multiply(_ context.Context, _ *mcpwire.Call, t Terms) (Total, error) {
	return Total{t.A * t.B}, nil
}

func readNote(_ context.Context, _ *mcpwire.Call, vars struct{ ID string }) (string, error) {
	if text, ok := notes[vars.ID]; ok {
		return text, nil
	}
	return "", mcpwire.ErrNotFound
}

type Lesson struct {
	Topic string `json:"topic" jsonschema:"What to explain."`
}

func explain(_ context.Context, _ *mcpwire.Call, lesson Lesson) (string, error) {
	return "Explain " + lesson.Topic + ".", nil
}

func main() {
	server := mcpwire.NewServer("desk", "1", mcpwire.Config{PageSize: 2},
		mcpwire.Tool("add", "Adds b to a.", add),
		mcpwire.Tool("subtract", "Subtracts b from a.", subtract),
		mcpwire.Tool("multiply", "Multiplies a by b.", multiply),
		mcpwire.Resource("notes://{id}", "note", "One note.", readNote),
		mcpwire.Prompt("explain", "Asks for a lesson.", explain),
	)
	if err := server.ServeStdio(context.Background()); err != nil {
		log.Fatal(err)
	}
}
