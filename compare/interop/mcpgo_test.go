package interop

import (
	"context"
	"encoding/json"
	"net/http"
	"os/exec"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
)

var mcpGo = implementation{
	name:       "mcp-go",
	serveStdio: func() error { return server.ServeStdio(newMCPGoServer()) },
	handler: func(eras.Revision) (http.Handler, error) {
		return server.NewStreamableHTTPServer(newMCPGoServer()), nil
	},
	sseHandler: func() (http.Handler, error) {
		return server.NewSSEServer(newMCPGoServer(), server.WithSSEEndpoint("/mcp")), nil
	},
	connect: connectMCPGo,
}

func newMCPGoServer() *server.MCPServer {
	s := server.NewMCPServer("mcp-go", "1", server.WithToolCapabilities(true), server.WithElicitation())
	add := func(name string, h server.ToolHandlerFunc) { s.AddTool(mcp.NewTool(name), h) }
	progress := func(ctx context.Context, req mcp.CallToolRequest, steps int) (err error) {
		for step := 1; step <= steps && err == nil; step++ {
			err = s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": req.Params.Meta.ProgressToken, "progress": step})
		}
		return err
	}
	echo := func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(req.GetString("text", "")), nil
	}
	add("echo", echo)
	add("count", func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("counted"), progress(ctx, req, wiretest.Steps)
	})
	add("ask", func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer := server.ElicitationResponse(req.Params.InputResponses, "confirm"); answer != nil {
			return mcp.NewToolResultText(string(answer.Action)), nil
		}
		question := mcp.ElicitationParams{Message: "Go on?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
		return server.NewInputRequestBuilder("").Elicit("confirm", question).ToolResult(), nil
	})
	add("change", func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		add("echo", echo)
		return mcp.NewToolResultText("changed"), nil
	})
	add("hang", func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if err := progress(ctx, req, 1); err != nil {
			return nil, err
		}
		<-ctx.Done()
		return nil, ctx.Err()
	})
	return s
}

type mcpGoClient struct {
	client *mcpclient.Client
	stop   func() // ends its listening
}

type decliner struct{}

func (decliner) Elicit(context.Context, mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return &mcp.ElicitationResult{ElicitationResponse: mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionDecline}}, nil
}

func mcpGoTransport(ctx context.Context, to endpoint, rev eras.Revision) (transport.Interface, error) {
	var opts []transport.StreamableHTTPCOption
	if to.oauth {
		config, err := mcpGoOAuth(ctx, to.url)
		if err != nil {
			return nil, err
		}
		opts = append(opts, transport.WithHTTPOAuth(config))
	}
	switch {
	case to.sse:
		return transport.NewSSE(to.url)
	case to.cmd == nil && rev.Era() == eras.Modern:
		return transport.NewStreamableHTTP(to.url, opts...)
	case to.cmd == nil:
		//lint:ignore SA1019 It is the only way to open the legacy GET stream.
		return transport.NewStreamableHTTP(to.url, append(opts, transport.WithContinuousListening())...)
	}
	command := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return to.cmd, nil }
	return transport.NewStdioWithOptions(to.cmd.Path, nil, nil, transport.WithCommandFunc(command)), nil
}

func connectMCPGo(ctx context.Context, _ *testing.T, to endpoint, rev eras.Revision, seen *sightings) (client, error) {
	carrier, err := mcpGoTransport(ctx, to, rev)
	if err != nil {
		return nil, err
	}
	if to.logger != nil {
		carrier = transport.NewLogging(carrier, to.logger)
	}
	c := mcpGoClient{mcpclient.NewClient(carrier, mcpclient.WithElicitationHandler(decliner{})), func() {}}
	c.client.OnNotification(func(n mcp.JSONRPCNotification) {
		switch n.Method {
		case "notifications/progress":
			seen.progress.Add(1)
		case mcp.MethodNotificationToolsListChanged:
			seen.changes.Add(1)
		}
	})
	if err := c.client.Start(ctx); err != nil {
		return nil, err
	}
	hello := mcp.InitializeParams{ProtocolVersion: string(rev), ClientInfo: mcp.Implementation{Name: "mcp-go", Version: "1"}}
	if _, err = c.client.Initialize(ctx, mcp.InitializeRequest{Params: hello}); err == nil && rev.Era() == eras.Modern {
		c.stop, err = c.client.ListenAsync(ctx, mcp.SubscriptionFilter{ToolsListChanged: true}, nil)
	}
	return c, err
}

func (c mcpGoClient) revision() string { return c.client.ProtocolVersion() }

func (c mcpGoClient) close() error {
	c.stop()
	return c.client.Close()
}

func (c mcpGoClient) tools(ctx context.Context) (names []string, err error) {
	result, err := c.client.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, err
	}
	for _, tool := range result.Tools {
		names = append(names, tool.Name)
	}
	return names, nil
}

func (c mcpGoClient) call(ctx context.Context, tool, text string) (string, error) {
	params := mcp.CallToolParams{Name: tool, Arguments: map[string]string{"text": text}, Meta: &mcp.Meta{ProgressToken: tool}}
	result, err := c.client.CallTool(ctx, mcp.CallToolRequest{Params: params})
	if err != nil {
		return "", err
	}
	return result.Content[0].(mcp.TextContent).Text, nil
}
