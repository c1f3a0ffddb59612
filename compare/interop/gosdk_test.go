package interop

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
)

var goSDK = implementation{
	name:       "go-sdk",
	serveStdio: serveGoSDK,
	handler: func(rev eras.Revision) (http.Handler, error) {
		server := newGoSDKServer()
		// It has one mode for each era.
		opts := &mcp.StreamableHTTPOptions{Stateless: rev.Era() == eras.Modern, PropagateRequestCancellation: true}
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, opts), nil
	},
	sseHandler: func() (http.Handler, error) {
		server := newGoSDKServer()
		return mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return server }, nil), nil
	},
	connect: connectGoSDK,
}

// logVariable makes go-sdk's server log its frames on standard error.
const logVariable = "INTEROP_LOG"

func serveGoSDK() error {
	var transport mcp.Transport = new(mcp.StdioTransport)
	if os.Getenv(logVariable) != "" {
		transport = &mcp.LoggingTransport{Transport: transport, Writer: os.Stderr}
	}
	return newGoSDKServer().Run(context.Background(), transport)
}

func newGoSDKServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "go-sdk", Version: "1"}, nil)
	add := func(name string, h mcp.ToolHandler) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, h)
	}
	text := func(s string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
	}
	progress := func(ctx context.Context, req *mcp.CallToolRequest, steps int) (err error) {
		for step := 1; step <= steps && err == nil; step++ {
			err = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Progress: float64(step)})
		}
		return err
	}
	echo := func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var arguments struct{ Text string }
		err := json.Unmarshal(req.Params.Arguments, &arguments)
		return text(arguments.Text), err
	}
	add("echo", echo)
	add("count", func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return text("counted"), progress(ctx, req, wiretest.Steps)
	})
	add("ask", func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := req.Params.InputResponses["confirm"].(*mcp.ElicitResult); ok {
			return text(answer.Action), nil
		}
		question := &mcp.ElicitParams{Message: "Go on?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"confirm": question}}, nil
	})
	add("change", func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		add("echo", echo)
		return text("changed"), nil
	})
	add("hang", func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if err := progress(ctx, req, 1); err != nil {
			return nil, err
		}
		<-ctx.Done()
		return nil, ctx.Err()
	})
	return server
}

type goSDKClient struct{ session *mcp.ClientSession }

func connectGoSDK(ctx context.Context, _ *testing.T, to endpoint, rev eras.Revision, seen *sightings) (client, error) {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: to.url}
	switch {
	case to.cmd != nil:
		transport = &mcp.CommandTransport{Command: to.cmd}
	case to.sse:
		transport = &mcp.SSEClientTransport{Endpoint: to.url}
	case to.oauth:
		handler, err := goSDKOAuth()
		if err != nil {
			return nil, err
		}
		transport = &mcp.StreamableClientTransport{Endpoint: to.url, OAuthHandler: handler}
	}
	if to.log != nil {
		transport = &mcp.LoggingTransport{Transport: transport, Writer: to.log}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "go-sdk", Version: "1"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { seen.progress.Add(1) },
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { seen.changes.Add(1) },
	}).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: string(rev)})
	return goSDKClient{session}, err
}

func (c goSDKClient) revision() string { return c.session.InitializeResult().ProtocolVersion }
func (c goSDKClient) close() error     { return c.session.Close() }

func (c goSDKClient) tools(ctx context.Context) (names []string, err error) {
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		names = append(names, tool.Name)
	}
	return names, nil
}

func (c goSDKClient) call(ctx context.Context, tool, text string) (string, error) {
	result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: map[string]string{"text": text}, Meta: mcp.Meta{"progressToken": tool}})
	if err != nil {
		return "", err
	}
	return result.Content[0].(*mcp.TextContent).Text, nil
}
