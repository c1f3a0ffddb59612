package wrapped

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	mcpgotypes "github.com/mark3labs/mcp-go/mcp"
	mcpgo "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/tap"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/proxy"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// traces has, for each tool, what its result must still show.
var traces = map[string]string{"audio": "audio/wav", "link": "file:///report.pdf", "array": "[1,2]"}

func newGoSDKServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "go-sdk", Version: "1"}, nil)
	for name, result := range map[string]mcp.CallToolResult{
		"audio": {Content: []mcp.Content{&mcp.AudioContent{Data: []byte("RIFF"), MIMEType: "audio/wav"}}},
		"link":  {Content: []mcp.Content{&mcp.ResourceLink{URI: "file:///report.pdf", Name: "report"}}},
		"array": {StructuredContent: []int{1, 2}},
	} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return new(result), nil })
	}
	return server
}

func newMCPGoServer() *mcpgo.MCPServer {
	server := mcpgo.NewMCPServer("mcp-go", "1")
	for name, result := range map[string]mcpgotypes.CallToolResult{
		"audio": {Content: []mcpgotypes.Content{mcpgotypes.NewAudioContent("UklGRg==", "audio/wav")}},
		"link":  {Content: []mcpgotypes.Content{mcpgotypes.NewResourceLink("file:///report.pdf", "report", "", "")}},
		"array": {StructuredContent: []int{1, 2}},
	} {
		server.AddTool(mcpgotypes.NewTool(name),
			func(context.Context, mcpgotypes.CallToolRequest) (*mcpgotypes.CallToolResult, error) {
				return new(result), nil
			})
	}
	return server
}

type serveFunc = func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error

// An sdk is a library's own ways to serve, and the manual's way to wrap its stdio.
type sdk struct {
	name    string
	handler func(eras.Revision) http.Handler
	serve   serveFunc
	streams func() proxy.Upstream
}

var sdks = []sdk{{
	name: "go-sdk",
	handler: func(rev eras.Revision) http.Handler {
		server := newGoSDKServer()
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: rev.Era() == eras.Modern})
	},
	serve: func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
		return newGoSDKServer().Run(ctx, &mcp.IOTransport{Reader: in, Writer: out})
	},
	streams: func() proxy.Upstream { return goSDKStreams(newGoSDKServer()) },
}, {
	name:    "mcp-go",
	handler: func(eras.Revision) http.Handler { return mcpgo.NewStreamableHTTPServer(newMCPGoServer()) },
	serve: func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
		return mcpgo.NewStdioServer(newMCPGoServer()).Listen(ctx, in, out)
	},
	streams: func() proxy.Upstream { return mcpGoStreams(newMCPGoServer()) },
}}

// An opener starts a server behind a recorder. Its stop returns once the server has ended.
type opener func(*tap.Recorder) (carrier dispatch.Carrier, stop func())

func overStdio(serve serveFunc) opener {
	return func(recorder *tap.Recorder) (dispatch.Carrier, func()) {
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		done := make(chan struct{})
		go func() {
			defer close(done)
			serverOut.CloseWithError(serve(context.Background(), io.NopCloser(io.TeeReader(serverIn, recorder.Lines(tables.Client))), serverOut))
		}()
		return stdio.NewCarrier(io.TeeReader(clientIn, recorder.Lines(tables.Server)), clientOut, stdio.CarrierOptions{}), func() { <-done }
	}
}

func overHTTP(t *testing.T, handler http.Handler) opener {
	return func(recorder *tap.Recorder) (dispatch.Carrier, func()) {
		site := httptest.NewServer(recorder.Handler(handler))
		carrier, err := streamable.NewCarrier(site.URL+"/mcp", streamable.CarrierOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return carrier, site.Close
	}
}

func wrappedHTTP(t *testing.T, handler http.Handler) opener {
	mux := http.NewServeMux()
	p, err := wrapHandler(mux, handler)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return overHTTP(t, mux)
}

// converse returns check's findings, and what went wrong for the client.
func converse(t *testing.T, open opener, rev eras.Revision) (findings []string, failures error) {
	table, err := tables.Core().With(tables.Keep(tables.Ping))
	if err != nil {
		t.Fatal(err)
	}
	log, err := check.NewLog(check.Options{Table: table}, func(f check.Finding) { findings = append(findings, f.String()) })
	if err != nil {
		t.Fatal(err)
	}
	recorder := tap.NewRecorder(tap.Options{Log: log, OnError: func(err error) { t.Error(err) }})
	carrier, stop := open(recorder)
	ctx, client := wiretest.Context(t), dispatch.NewClient(table, carrier, dispatch.ClientConfig{
		Info: mcptypes.Implementation{Name: "host", Version: "1"}, Revisions: []eras.Revision{rev},
	})
	if _, err := dispatch.Do(ctx, client, tables.ListTools, nil); err != nil {
		t.Fatal(err)
	}
	for tool, trace := range traces {
		result, err := dispatch.Do(ctx, client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: tool})
		if text, _ := json.Marshal(result); !strings.Contains(string(text), trace) {
			failures = errors.Join(failures, fmt.Errorf("%s gave %s, %v", tool, text, err))
		}
	}
	_, err = dispatch.Do(ctx, client, tables.Ping, nil)
	failures = errors.Join(failures, err, client.Close())
	stop()
	if err := recorder.Close(time.Minute); err != nil {
		t.Fatal(err)
	}
	return findings, failures
}

func TestWrappingRemovesEveryFinding(t *testing.T) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	for _, s := range sdks {
		for _, rev := range eras.All() {
			wrappedStdio := func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
				return serveWrapped(ctx, s.streams(), stdio.Options{In: in, Out: out})
			}
			for transport, c := range map[string]struct{ bare, wrapped opener }{
				"stdio":                       {overStdio(s.serve), overStdio(wrappedStdio)},
				"http, from a legacy handler": {overHTTP(t, s.handler(rev)), wrappedHTTP(t, s.handler(eras.V20251125))},
				"http, from a modern handler": {overHTTP(t, s.handler(rev)), wrappedHTTP(t, s.handler(eras.V20260728))},
			} {
				t.Run(fmt.Sprintf("%s/%s/%s", s.name, rev, transport), func(t *testing.T) {
					findings, failures := converse(t, c.bare, rev)
					if t.Logf("%d findings unwrapped", len(findings)); len(findings) == 0 || failures == nil {
						t.Errorf("unwrapped, it has the findings %q and the failures: %v", findings, failures)
					}
					if findings, failures = converse(t, c.wrapped, rev); findings != nil || failures != nil {
						t.Errorf("wrapped, it has the findings %q and the failures: %v", findings, failures)
					}
				})
			}
		}
	}
}
