// This server has three tools, a template and a prompt, with paging, on go-sdk.
package main

import (
	"context"
	"log"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Terms struct {
	A int `json:"a"`
	B int `json:"b"`
}

type Total struct {
	Value int `json:"value"`
}

var notes = map[string]string{"plants": "Water them on Fridays."}

func add(_ context.Context, _ *mcp.CallToolRequest, t Terms) (*mcp.CallToolResult, Total, error) {
	return nil, Total{t.A + t.B}, nil
}

func subtract(_ context.Context, _ *mcp.CallToolRequest, t Terms) (*mcp.CallToolResult, Total, error) {
	return nil, Total{t.A - t.B}, nil
}

func multiply(_ context.Context, _ *mcp.CallToolRequest, t Terms) (*mcp.CallToolResult, Total, error) {
	return nil, Total{t.A * t.B}, nil
}

func readNote(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	if text, ok := notes[strings.TrimPrefix(req.Params.URI, "notes://")]; ok {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: text}}}, nil
	}
	return nil, mcp.ResourceNotFoundError(req.Params.URI)
}

func explain(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	text := &mcp.TextContent{Text: "Explain " + req.Params.Arguments["topic"] + "."}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "desk", Version: "1"}, &mcp.ServerOptions{PageSize: 2})
	mcp.AddTool(s, &mcp.Tool{Name: "add", Description: "Adds b to a."}, add)
	mcp.AddTool(s, &mcp.Tool{Name: "subtract", Description: "Subtracts b from a."}, subtract)
	mcp.AddTool(s, &mcp.Tool{Name: "multiply", Description: "Multiplies a by b."}, multiply)
	note := &mcp.ResourceTemplate{URITemplate: "notes://{id}", Name: "note", Description: "One note."}
	s.AddResourceTemplate(note, readNote)
	arguments := []*mcp.PromptArgument{{Name: "topic", Description: "What to explain.", Required: true}}
	s.AddPrompt(&mcp.Prompt{Name: "explain", Description: "Asks for a lesson.", Arguments: arguments}, explain)
	if err := s.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
