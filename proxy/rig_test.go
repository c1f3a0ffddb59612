package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

type transport string

const (
	overStdio transport = "stdio"
	overHTTP  transport = "http"
)

type dialFunc = func() (dispatch.Carrier, error)

func handlerOf(t *testing.T, r *dispatch.Router) http.Handler {
	handler, err := streamable.NewHandler(r, streamable.Options{})
	must(t, err)
	t.Cleanup(handler.Drain)
	return handler
}

func endpoint(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

func dialHTTP(server *httptest.Server, header http.Header) dialFunc {
	return func() (dispatch.Carrier, error) {
		return streamable.NewCarrier(server.URL, streamable.CarrierOptions{Client: server.Client(), Header: header})
	}
}

// serve serves a router until the test ends.
func (over transport) serve(t *testing.T, r *dispatch.Router) dialFunc {
	if over == overHTTP {
		return dialHTTP(endpoint(t, handlerOf(t, r)), nil)
	}
	return func() (dispatch.Carrier, error) {
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		go func() {
			serverOut.CloseWithError(stdio.Serve(context.Background(), r, stdio.Options{In: serverIn, Out: serverOut, Grace: time.Second}))
		}()
		return stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{}), nil
	}
}

// A rig is a proxy before a server.
type rig struct {
	t        *testing.T
	proxy    *Proxy
	site     func() *httptest.Server // where it serves HTTP
	log      syncBuffer
	dials    atomic.Int32
	origin   *origin
	upstream eras.Revision
}

// A setting changes a rig's Config.
type setting = func(*Config)

func newRig(t *testing.T, upstream eras.Revision, over transport, settings ...setting) *rig {
	o := newOrigin(t, upstream)
	r := newRigBefore(t, over.serve(t, o.Router), settings...)
	r.origin, r.upstream = o, upstream
	return r
}

func newRigBefore(t *testing.T, dial dialFunc, settings ...setting) *rig {
	return newRigOn(t, func(r *rig) Upstream {
		upstream := Dial(func(context.Context) (dispatch.Carrier, error) {
			r.dials.Add(1)
			carrier, err := dial()
			if err != nil {
				return nil, err
			}
			return newStrictCarrier(t, carrier, tables.Client), nil
		})
		upstream.processes = true
		return upstream
	}, settings...)
}

func newRigOn(t *testing.T, upstream func(*rig) Upstream, settings ...setting) *rig {
	r := &rig{t: t}
	config := Config{Logger: slog.New(slog.NewTextHandler(&r.log, nil))}
	for _, set := range settings {
		set(&config)
	}
	var err error
	r.proxy, err = New(upstream(r), config)
	must(t, err)
	r.site = sync.OnceValue(func() *httptest.Server { return endpoint(t, r.proxy) })
	t.Cleanup(func() {
		r.proxy.Close() // many tests break the server
		if t.Failed() {
			t.Logf("the proxy's log:\n%s", &r.log)
		}
	})
	return r
}

// A user is a client of the proxy's.
type user struct {
	*dispatch.Client
	revision eras.Revision
	heard    chan string // the notifications that nothing else took
	asked    chan string // the messages of elicitations
	sings    atomic.Bool // its model answers with audio
}

func (r *rig) newUser(rev eras.Revision, over transport) *user {
	return r.newUserWith(rev, over, `{"roots":{},"sampling":{},"elicitation":{"form":{},"url":{}}}`)
}

func (r *rig) newUserWith(rev eras.Revision, over transport, capabilities string) *user {
	dial := overStdio.serve(r.t, r.proxy.router)
	if over == overHTTP {
		dial = dialHTTP(r.site(), nil)
	}
	carrier, err := dial()
	must(r.t, err)
	return newUser(r.t, carrier, rev, capabilities)
}

func newUser(t *testing.T, carrier dispatch.Carrier, rev eras.Revision, capabilities string) *user {
	u := &user{revision: rev, heard: make(chan string, 100), asked: make(chan string, 100)}
	u.Client = dispatch.NewClient(check.Table(), newStrictCarrier(t, carrier, tables.Server), dispatch.ClientConfig{
		Info:         mcptypes.Implementation{Name: "user", Version: "1"},
		Revisions:    []eras.Revision{rev},
		Capabilities: *value[mcptypes.ClientCapabilities](t, capabilities),
	})
	u.Fallback(u.answer)
	u.FallbackObserver(func(_ context.Context, method string, params codec.Value) { u.heard <- describe(method, params) })
	t.Cleanup(func() { u.Close() })
	return u
}

func (u *user) answer(_ context.Context, _ string, params codec.Value) (codec.Value, error) {
	switch p := params.(type) {
	case *mcptypes.ListRootsRequestParams:
		return raw(`{"roots":[{"uri":"file:///home"}]}`), nil
	case *mcptypes.ElicitRequestURLParams:
		u.asked <- p.URL
		return raw(`{"action":"accept"}`), nil
	case *mcptypes.ElicitRequestFormParams:
		u.asked <- p.Message
		form := struct{ To string }{"Ada"}
		_ = json.Unmarshal([]byte(p.Message), &form) // a message may say whose name it wants
		return raw(fmt.Sprintf(`{"action":"accept","content":{"name":%q}}`, form.To)), nil
	case *mcptypes.CreateMessageRequestParams:
		content := fmt.Sprintf(`{"type":"text","text":"read %s"}`, p.Messages[0].Content[0].(*mcptypes.TextContent).Text)
		if u.sings.Load() {
			content = `{"type":"audio","data":"AAAA","mimeType":"audio/wav"}`
		}
		return raw(`{"model":"m","role":"assistant","content":` + content + `}`), nil
	}
	return raw(`{"i":"am"}`), nil
}

// call returns the text of a tool's result.
func (u *user) call(ctx context.Context, tool, arguments string, opts ...dispatch.RequestOption) (string, error) {
	params := &mcptypes.CallToolRequestParams{Name: tool}
	if arguments != "" {
		params.Arguments = json.RawMessage(arguments)
	}
	result, err := dispatch.Do(ctx, u, tables.CallTool, params, opts...)
	if err != nil {
		return "", err
	}
	if result.GetIsError() {
		return "", fmt.Errorf("%s failed: %s", tool, textOf(result))
	}
	return textOf(result), nil
}

func textOf(result *mcptypes.CallToolResult) string {
	var texts []string
	for _, block := range result.Content {
		if block, ok := block.(*mcptypes.TextContent); ok {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func describe(method string, params codec.Value) string {
	if vendor, ok := params.(*dispatch.Raw); ok {
		return method + " " + string(*vendor)
	}
	text, err := json.Marshal(params)
	if err != nil {
		return err.Error()
	}
	return method + " " + string(text)
}

// await returns the events before the first that contains the text.
func await(t *testing.T, events <-chan string, text string) []string {
	t.Helper()
	return repeatUntil(t, events, text, func() {})
}

// repeatUntil is await, and runs cause now and then meanwhile.
func repeatUntil(t *testing.T, events <-chan string, text string, cause func()) (passed []string) {
	t.Helper()
	cause()
	for deadline, tick := time.After(20*time.Second), time.Tick(20*time.Millisecond); ; {
		select {
		case event := <-events:
			if strings.Contains(event, text) {
				return passed
			}
			passed = append(passed, event)
		case <-tick:
			cause()
		case <-deadline:
			t.Fatalf("no event has %q; there were %q", text, passed)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func contains(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q, want it to contain %q", got, part)
	}
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
