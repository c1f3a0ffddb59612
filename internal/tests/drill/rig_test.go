//go:build drill

package drill

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// last is the newest real revision.
var last = eras.All()[len(eras.All())-2]

var info = mcptypes.Implementation{Name: "drill", Version: "1"}

// newRouter serves each of the made-up methods. Its tools ask where the user is, as exactly as their name says.
func newRouter(t *testing.T, table *tables.Table) *dispatch.Router {
	config := dispatch.Config{Info: info, Wire: dispatch.WireConfig{Downgrade: true, OnError: func(_ context.Context, err error) { t.Log(err) }}}
	config.Capabilities.Widgets = &mcptypes.ServerCapabilitiesWidgets{ListChanged: new(true)}
	r := dispatch.NewRouter(table, config)
	dispatch.Handle(r, tables.Search, func(context.Context, *dispatch.Call, *mcptypes.RequestParams) (*mcptypes.SearchResult, error) {
		return new(mcptypes.SearchResult), nil
	})
	dispatch.Handle(r, tables.ListWidgets, func(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListWidgetsResult, error) {
		return &mcptypes.ListWidgetsResult{Gadgets: []string{"cog", "lever"}}, nil
	})
	dispatch.Handle(r, tables.CallTool, func(_ context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		if p.Name == "film" {
			return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.VideoContent{URI: "a:b"}}}, nil
		}
		place, err := dispatch.Ask(c, "where", tables.Locate, &mcptypes.LocateRequestParams{Accuracy: &p.Name})
		if err != nil {
			return nil, err
		}
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: place.City}}}, nil
	})
	return r
}

func serve(t *testing.T, r *dispatch.Router) (url string) {
	handler, err := streamable.NewHandler(r, streamable.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// dial returns a client that can say where it is, though not exactly.
func dial(t *testing.T, url string, table *tables.Table, revisions ...eras.Revision) *dispatch.Client {
	carrier, err := streamable.NewCarrier(url, streamable.CarrierOptions{})
	if err != nil {
		t.Fatal(err)
	}
	config := dispatch.ClientConfig{Info: info, Revisions: revisions}
	config.Capabilities.Extensions = map[string]json.RawMessage{"com.example/parcels": []byte("{}")}
	c := dispatch.NewClient(table, carrier, config)
	dispatch.Answer(c, tables.Locate, func(context.Context, *mcptypes.LocateRequestParams) (*mcptypes.LocateResult, error) {
		return &mcptypes.LocateResult{City: "Faro"}, nil
	})
	t.Cleanup(func() { c.Close() })
	return c
}

func call(t *testing.T, c *dispatch.Client, tool string) string {
	return text(dispatch.Do(wiretest.Context(t), c, tables.CallTool, &mcptypes.CallToolRequestParams{Name: tool}))
}

// text returns an error's message, or else the value as JSON.
func text[T any](value T, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func want(got, part string) error {
	if !strings.Contains(got, part) {
		return fmt.Errorf("got %s, want %s", got, part)
	}
	return nil
}

func request(method, members string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s"_meta":{%q:%q,%q:{"location":{}}}}}`,
		method, members, features.KeyProtocolVersion, next, features.KeyClientCapabilities)
}

func response(members string) string { return `{"jsonrpc":"2.0","id":1,"result":{` + members + `}}` }

// findings returns what check says of some frames.
func findings(frames ...string) string {
	var found []string
	_, err := check.Read(strings.NewReader(strings.Join(frames, "\n")), check.Options{Revision: next}, func(f check.Finding) {
		found = append(found, f.Message)
	})
	return text(found, err)
}
