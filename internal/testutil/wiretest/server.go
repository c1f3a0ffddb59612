// Package wiretest holds a server and a conversation with which to test
// whatever carries frames between them.
package wiretest

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Steps is how many reports of progress the tool "count" sends.
const Steps = 3

// A Server has these tools:
//
//	echo    returns its argument "text"
//	count   reports progress, and returns "counted"
//	ask     elicits, and returns the client's action
//	change  publishes that the tools have changed
//	hang    reports progress, and waits until it is cancelled or released
type Server struct {
	Router *dispatch.Router
	// Hanging counts the calls of hang that are under way.
	Hanging atomic.Int64
	// Release lets them return "released" once it is closed.
	Release chan struct{}
}

// NewServer returns a server with the config, to which it adds a name and its capabilities.
func NewServer(config dispatch.Config) *Server {
	config.Info = mcptypes.Implementation{Name: "wiretest", Version: "1"}
	config.Capabilities.Tools = &mcptypes.ToolsCapability{ListChanged: new(true)}
	s := &Server{Router: dispatch.NewRouter(nil, config), Release: make(chan struct{})}
	dispatch.Handle(s.Router, tables.ListTools, listTools)
	dispatch.Handle(s.Router, tables.CallTool, func(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		text, err := s.call(ctx, c, p)
		if err != nil {
			return nil, err
		}
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: text}}}, nil
	})
	return s
}

func listTools(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
	result := new(mcptypes.ListToolsResult)
	for _, name := range []string{"ask", "change", "count", "echo", "hang"} {
		result.Tools = append(result.Tools, mcptypes.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)})
	}
	return result, nil
}

func (s *Server) call(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (string, error) {
	switch p.Name {
	case "echo":
		var arguments struct{ Text string }
		err := json.Unmarshal(p.Arguments, &arguments)
		return arguments.Text, err
	case "count":
		for step := range Steps {
			if err := c.Progress(ctx, float64(step+1), Steps, ""); err != nil {
				return "", err
			}
		}
		return "counted", nil
	case "ask":
		return ask(c)
	case "change":
		return "changed", dispatch.Publish(ctx, s.Router, tables.ToolListChanged, nil)
	case "hang":
		return s.hang(ctx, c)
	}
	return "", dispatch.Errorf(tables.CodeInvalidParams, "there is no tool %q", p.Name)
}

func ask(c *dispatch.Call) (string, error) {
	c.SetState("asked") // so that the retry has sealed state to open
	var question mcptypes.ElicitRequestParams = &mcptypes.ElicitRequestFormParams{Message: "Go on?"}
	answer, err := dispatch.Ask(c, "confirm", tables.Elicit, question)
	if err != nil {
		return "", err
	}
	return string(answer.Action), nil
}

func (s *Server) hang(ctx context.Context, c *dispatch.Call) (string, error) {
	s.Hanging.Add(1)
	defer s.Hanging.Add(-1)
	_ = c.Progress(ctx, 1, 0, "") // it hangs even if the client has gone
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-s.Release:
		return "released", nil
	}
}
