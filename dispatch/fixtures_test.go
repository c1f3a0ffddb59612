package dispatch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

type (
	toolParams = mcptypes.CallToolRequestParams
	toolResult = mcptypes.CallToolResult
	toolFunc   = func(context.Context, *dispatch.Call, *toolParams) (*toolResult, error)
)

const (
	oldest = eras.V20241105
	legacy = eras.V20251125
	modern = eras.V20260728

	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	signature  = `"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1"}}`
)

func strictly(t testing.TB, w dispatch.WireConfig) dispatch.WireConfig {
	if w.OnError == nil {
		w.OnError = func(_ context.Context, err error) { t.Errorf("reported: %v", err) }
	}
	return w
}

// collecting returns a config that puts what is reported in the channel.
func collecting() (dispatch.WireConfig, chan error) {
	reported := make(chan error, 4096)
	return dispatch.WireConfig{OnError: func(_ context.Context, err error) { reported <- err }}, reported
}

func newRouter(t testing.TB, config dispatch.Config, tool toolFunc) *dispatch.Router {
	return newRouterOf(t, tables.Core(), config, tool)
}

func newRouterOf(t testing.TB, table *tables.Table, config dispatch.Config, tool toolFunc) *dispatch.Router {
	if config.Info.Name == "" {
		config.Info = mcptypes.Implementation{Name: "s", Version: "1"}
	}
	config.Wire = strictly(t, config.Wire)
	r := dispatch.NewRouter(table, config)
	if tool != nil {
		dispatch.Handle(r, tables.CallTool, tool)
	}
	if err := r.Err(); err != nil {
		t.Fatal(err)
	}
	return r
}

func newClient(t testing.TB, over dispatch.Carrier, config dispatch.ClientConfig) *dispatch.Client {
	config.Info, config.Wire = mcptypes.Implementation{Name: "c", Version: "1"}, strictly(t, config.Wire)
	c := dispatch.NewClient(nil, over, config)
	t.Cleanup(func() { c.Close() })
	return c
}

func returning[P, R any](result R, err error) func(context.Context, *dispatch.Call, P) (R, error) {
	return func(context.Context, *dispatch.Call, P) (R, error) { return result, err }
}

func says(format string, args ...any) *toolResult {
	return &toolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func callTool(ctx context.Context, c *dispatch.Client, name string, opts ...dispatch.RequestOption) (string, error) {
	result, err := dispatch.Do(ctx, c, tables.CallTool, &toolParams{Name: name}, opts...)
	if err != nil {
		return "", err
	}
	return result.Content[0].(*mcptypes.TextContent).Text, nil
}

func wantText(t testing.TB, c *dispatch.Client, name, want string, opts ...dispatch.RequestOption) {
	t.Helper()
	if got, err := callTool(t.Context(), c, name, opts...); got != want || err != nil {
		t.Errorf("%s gave %q, %v; want %q", name, got, err, want)
	}
}

func wantCode(t testing.TB, err error, code int64, message string) *jsonrpc.Error {
	t.Helper()
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || rpc.Code != code || !strings.Contains(rpc.Message, message) {
		t.Fatalf("got the error %v; want the code %d and %q", err, code, message)
	}
	return rpc
}

func wantError(t testing.TB, err error, message string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("got the error %v; want %q", err, message)
	}
}

func wantEqual[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func wantReply(t testing.TB, got dispatch.Reply, status int, frame string) {
	t.Helper()
	if got.Status != status || string(got.Frame) != frame {
		t.Errorf("\n got %d %s\nwant %d %s", got.Status, got.Frame, status, frame)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func next[T any](t testing.TB, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(20 * time.Second):
		t.Fatal("nothing came")
	}
	return v
}

func asJSON(v any) string { return string(must(json.Marshal(v))) }

func request(method, params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + params + `}}`
}

func notification(method, params string) string {
	return `{"jsonrpc":"2.0","method":"` + method + `","params":{` + params + `}}`
}

func success(result string) string { return `{"jsonrpc":"2.0","id":1,"result":{` + result + `}}` }
func failure(err string) string    { return `{"jsonrpc":"2.0","id":1,"error":{` + err + `}}` }

func initialize(version eras.Revision) string {
	return request("initialize", `"protocolVersion":"`+string(version)+`","capabilities":{},"clientInfo":{"name":"c","version":"1"}`)
}

func sessionAt(rev eras.Revision) dispatch.ConnOptions {
	return dispatch.ConnOptions{Session: &dispatch.Session{Revision: rev}}
}

func form(message string) mcptypes.ElicitRequestParams {
	return &mcptypes.ElicitRequestFormParams{Message: message, RequestedSchema: mcptypes.RequestedSchema{
		Properties: map[string]mcptypes.PrimitiveSchemaDefinition{"value": &mcptypes.StringSchema{}},
	}}
}

// echoForm accepts a form with its own message, in capitals.
func echoForm(_ context.Context, p mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
	value := mcptypes.StringElicitValue(strings.ToUpper(p.(*mcptypes.ElicitRequestFormParams).Message))
	return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionAccept, Content: map[string]mcptypes.ElicitValue{"value": value}}, nil
}

// interview asks two things at once, and then a third.
func interview(_ context.Context, c *dispatch.Call, _ *toolParams) (*toolResult, error) {
	c.SetState(c.State() + "+")
	first, err1 := dispatch.Ask(c, "first", tables.Elicit, form("ada"))
	second, err2 := dispatch.Ask(c, "second", tables.Elicit, form("king"))
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	third, err := dispatch.Ask(c, "third", tables.Elicit, form("lovelace"))
	if err != nil {
		return nil, err
	}
	return says("%s %s", asJSON([]any{first.Content["value"], second.Content["value"], third.Content["value"]}), c.State()), nil
}

const interviewed = `["ADA","KING","LOVELACE"] +++`

// changing returns the config of a server whose tools and resources change.
func changing() dispatch.Config {
	return dispatch.Config{Capabilities: mcptypes.ServerCapabilities{
		Tools:     &mcptypes.ToolsCapability{ListChanged: new(true)},
		Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)},
	}}
}

func newPublisher(t testing.TB, config dispatch.Config) *dispatch.Router {
	r := newRouter(t, config, interview)
	dispatch.Handle(r, tables.ReadResource, returning[*mcptypes.ReadResourceRequestParams](&mcptypes.ReadResourceResult{}, nil))
	return r
}

func publishUpdate(t testing.TB, r *dispatch.Router, uri string) {
	if err := dispatch.Publish(t.Context(), r, tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: uri}); err != nil {
		t.Error(err)
	}
}
