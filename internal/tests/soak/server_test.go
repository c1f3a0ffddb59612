package soak

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

const watchedURI = "soak:clock"

// A host keeps one loopback port, behind which servers come and go. While there
// is none it hangs up on every connection.
type host struct {
	t        *testing.T
	listener net.Listener

	mu      sync.Mutex
	current *server
}

// A server is one run of the program: it shares no session, stream or connection with another.
type server struct {
	net.Listener // for its address
	router       *dispatch.Router
	handler      *streamable.Handler
	http         *http.Server
	accepted     chan net.Conn
	closed       context.Context
	close        context.CancelFunc
	conns        sync.Map
}

func (s *server) Accept() (net.Conn, error) {
	select {
	case conn := <-s.accepted:
		return conn, nil
	case <-s.closed.Done():
		return nil, net.ErrClosed
	}
}

func (s *server) Close() error {
	s.close()
	return nil
}

func newHost(t *testing.T) *host {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	h := &host{t: t, listener: listener}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			if s := h.server(); s == nil || !s.offer(conn) {
				conn.Close()
			}
		}
	}()
	return h
}

func (s *server) offer(conn net.Conn) bool {
	select {
	case s.accepted <- conn:
		return true
	case <-s.closed.Done():
		return false
	}
}

func (h *host) server() *server {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.current
}

func (h *host) start(revisions []eras.Revision) {
	s := &server{Listener: h.listener, router: newRouter(revisions), accepted: make(chan net.Conn)}
	s.closed, s.close = context.WithCancel(context.Background())
	handler, err := streamable.NewHandler(s.router, streamable.Options{})
	if err != nil {
		h.t.Fatal(err)
	}
	s.handler = handler
	s.http = &http.Server{Handler: handler, ConnState: func(conn net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			s.conns.Store(conn, nil)
		case http.StateClosed:
			s.conns.Delete(conn)
		}
	}}
	go s.http.Serve(s)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.current = s
}

// kill cuts every connection before the server can say a word.
func (h *host) kill() {
	s := h.server()
	s.close()
	s.http.Close()
	s.handler.Drain() // for the sessions' memory, which a process would give back
}

// shutDown ends the streams gracefully, and refuses what comes meanwhile.
func (h *host) shutDown() {
	h.server().handler.Drain()
	time.Sleep(50 * time.Millisecond)
	h.kill()
}

func (h *host) dropConnections(chosen func() bool) {
	for conn := range h.server().conns.Range {
		if chosen() {
			conn.(net.Conn).Close()
		}
	}
}

// newRouter returns a server whose tool returns the name that it was called by.
// On the way it reports the name as progress, and for some it has the client repeat it in a form.
func newRouter(revisions []eras.Revision) *dispatch.Router {
	r := dispatch.NewRouter(nil, dispatch.Config{
		Info:         mcptypes.Implementation{Name: "soak", Version: "1"},
		Revisions:    revisions,
		Capabilities: mcptypes.ServerCapabilities{Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)}},
		State:        dispatch.StateConfig{Keys: [][]byte{[]byte("the same in every run of the server")}},
		Wire:         dispatch.WireConfig{OnError: func(context.Context, error) {}}, // clients vanish all the time
	})
	dispatch.Handle(r, tables.ReadResource, func(_ context.Context, _ *dispatch.Call, p *mcptypes.ReadResourceRequestParams) (*mcptypes.ReadResourceResult, error) {
		return &mcptypes.ReadResourceResult{Contents: []mcptypes.ResourceContents{&mcptypes.TextResourceContents{URI: p.URI, Text: p.URI}}}, nil
	})
	dispatch.Handle(r, tables.CallTool, func(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		text := p.Name
		if err := c.Progress(ctx, 1, 0, text); err != nil {
			return nil, err
		}
		if strings.HasPrefix(text, "ask") {
			var form mcptypes.ElicitRequestParams = &mcptypes.ElicitRequestFormParams{Message: text, RequestedSchema: mcptypes.RequestedSchema{
				Properties: map[string]mcptypes.PrimitiveSchemaDefinition{"text": &mcptypes.StringSchema{}},
			}}
			answer, err := dispatch.Ask(c, "repeat", tables.Elicit, form)
			if err != nil {
				return nil, err
			}
			text, _ = answer.Content["text"].AsString()
		}
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.TextContent{Text: text}}}, nil
	})
	return r
}
