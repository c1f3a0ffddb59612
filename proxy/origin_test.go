package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// An origin is the server behind the proxy. It speaks one revision.
type origin struct {
	*dispatch.Router
	// events tells of what has no response: "waiting", "cancelled", "acme/hint"
	// and the ends of subscriptions.
	events   chan string
	sentAway atomic.Bool
}

const toolList = `{"tools":[{"name":"echo","title":"Echo","acme":{"cost":1.50},
	"inputSchema":{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}}],"acme":"list"}`

func newOrigin(t *testing.T, rev eras.Revision) *origin {
	o := &origin{events: make(chan string, 100)}
	o.Router = dispatch.NewRouter(nil, dispatch.Config{
		Info:         mcptypes.Implementation{Name: "origin", Version: "7"},
		Instructions: "Be kind.",
		Revisions:    []eras.Revision{rev},
		Capabilities: *value[mcptypes.ServerCapabilities](t, `{"logging":{},"tools":{"listChanged":true},"resources":{"subscribe":true},
			"experimental":{"acme":{}},"extensions":{"acme.test/x":{}}}`),
		Wire: dispatch.WireConfig{OnError: func(_ context.Context, err error) { t.Errorf("origin: %v", err) }},
	})
	dispatch.Handle(o.Router, tables.ListTools, func(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListToolsResult, error) {
		return value[mcptypes.ListToolsResult](t, toolList), nil
	})
	dispatch.Handle(o.Router, tables.ReadResource, func(_ context.Context, _ *dispatch.Call, p *mcptypes.ReadResourceRequestParams) (*mcptypes.ReadResourceResult, error) {
		return nil, &jsonrpc.Error{Code: tables.CodeResourceNotFound, Message: "no " + p.URI, Data: json.RawMessage(`{"uri":"x:gone"}`)}
	})
	dispatch.Handle(o.Router, tables.CallTool, o.callTool)
	o.Fallback(o.vendor)
	o.OnSubscribe(func(_ context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
		if s.Granted.GetToolsListChanged() {
			o.events <- "following tools"
		}
		for _, uri := range s.Granted.ResourceSubscriptions {
			context.AfterFunc(s.Context(), func() { o.events <- "unsubscribed " + uri })
		}
		return nil
	})
	if err := o.Err(); err != nil {
		t.Fatal(err)
	}
	return o
}

func (o *origin) vendor(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
	switch c.Method() {
	case "acme/hint", tables.MethodRootsListChanged:
		o.events <- c.Method()
		return nil, nil
	case "acme/echo":
		var p struct{ N json.RawMessage }
		if err := json.Unmarshal(*params.(*dispatch.Raw), &p); err != nil {
			return nil, err
		}
		return raw(`{"n":` + string(p.N) + `}`), c.Notify(ctx, "acme/echoing", raw(`{"soon":true}`))
	case "acme/callBack":
		return c.Request(ctx, "acme/whoAreYou", raw(`{}`))
	}
	return nil, &jsonrpc.Error{Code: 4711, Message: "out of stock", Data: json.RawMessage(`[1.0]`)}
}

func text(format string, args ...any) *mcptypes.CallToolResult {
	return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func (o *origin) callTool(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
	switch p.Name {
	case "echo":
		result := text("%s %s %s", p.Arguments, p.Extra.Get("acme"), p.GetMeta().Extra.Get("traceparent"))
		result.Extra.Set("acme", []byte(`12345678901234567890`))
		return result, nil
	case "count":
		for i := range 3 {
			if err := c.Progress(ctx, float64(i+1), 3, ""); err != nil {
				return nil, err
			}
		}
		return text("counted"), nil
	case "log":
		if err := c.Log(ctx, mcptypes.LoggingLevelDebug, "noise"); err != nil {
			return nil, err
		}
		return text("logged"), c.Log(ctx, mcptypes.LoggingLevelError, "alarm")
	case "wait":
		o.events <- "waiting"
		<-ctx.Done()
		o.events <- "cancelled"
		return nil, ctx.Err()
	case "audio":
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.AudioContent{Data: "AAAA", MIMEType: "audio/wav"}}}, nil
	case "visit":
		if !o.sentAway.Swap(true) {
			return nil, &jsonrpc.Error{Code: tables.CodeURLElicitationRequired, Message: "sign in",
				Data: json.RawMessage(`{"elicitations":[{"mode":"url","message":"Sign in","url":"https://example.com/in","elicitationId":"e1"}]}`)}
		}
		return text("welcome"), nil
	case "elicit":
		return elicit(c, string(p.Arguments))
	case "sample":
		return o.sampleRoots(ctx, c)
	}
	return nil, dispatch.Errorf(tables.CodeInvalidParams, "no tool %q", p.Name)
}

func elicit(c *dispatch.Call, message string) (*mcptypes.CallToolResult, error) {
	form := new(mcptypes.ElicitRequestFormParams)
	if err := form.UnmarshalJSON([]byte(`{"message":"","requestedSchema":{"type":"object","properties":{"name":{"type":"string"}}}}`)); err != nil {
		return nil, err
	}
	form.Message = message
	answer, err := c.Elicit("name", form)
	if err != nil {
		return nil, err
	}
	content, err := json.Marshal(answer.Content)
	return text("%s %s", answer.Action, content), err
}

// sampleRoots asks two things, one after the other, and keeps state between them.
func (o *origin) sampleRoots(ctx context.Context, c *dispatch.Call) (*mcptypes.CallToolResult, error) {
	if c.State() == "" {
		c.SetState("first")
	}
	roots, err := dispatch.Ask(c, "roots", tables.ListRoots, nil)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(c.State(), "second") {
		c.SetState(c.State() + ", second")
	}
	prompt := []mcptypes.SamplingMessageContentBlock{&mcptypes.TextContent{Text: roots.Roots[0].URI}}
	reply, err := dispatch.Ask(c, "model", tables.CreateMessage,
		&mcptypes.CreateMessageRequestParams{MaxTokens: 9, Messages: []mcptypes.SamplingMessage{{Role: mcptypes.RoleUser, Content: prompt}}})
	if err != nil {
		return nil, err
	}
	said := fmt.Sprintf("%T", reply.Content[0])
	if block, ok := reply.Content[0].(*mcptypes.TextContent); ok {
		said = block.Text
	}
	return text("%s: %s", c.State(), said), c.Progress(ctx, 1, 1, "")
}

func raw(text string) *dispatch.Raw { return new(dispatch.Raw(text)) }

func value[T any](t *testing.T, text string) *T {
	v := new(T)
	if err := json.Unmarshal([]byte(text), v); err != nil {
		t.Error(err)
	}
	return v
}
