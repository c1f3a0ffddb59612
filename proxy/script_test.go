package proxy

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`
	listTools  = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
)

// modernRequest takes members of the params, each followed by a comma.
func modernRequest(method, members string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s"_meta":{"progressToken":1,`+
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`, method, members)
}

type response struct {
	status int
	header http.Header
	body   string
}

func (r *rig) post(frame string, header http.Header) response {
	r.t.Helper()
	req, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, r.site().URL, strings.NewReader(frame))
	must(r.t, err)
	req.Header.Set("Content-Type", "application/json")
	maps.Copy(req.Header, header)
	resp, err := r.site().Client().Do(req)
	must(r.t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	must(r.t, err)
	return response{resp.StatusCode, resp.Header, string(body)}
}

// converse serves the frames of one client in turn, and returns the last reply.
func (r *rig) converse(frames ...string) (reply string) {
	conn := r.proxy.router.NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	for _, frame := range frames {
		reply = string(conn.Serve(r.t.Context(), dispatch.Inbound{Frame: []byte(frame)}).Frame)
	}
	return reply
}

// A script is one run of a legacy server that is written by hand, so that it can
// do what a router would not. Like many, it lets a cancelled call run on.
type script struct {
	ctx     context.Context
	out     io.Writer
	mu      sync.Mutex
	frozen  bool
	answers sync.Map // a question's id to a chan string
}

// A scriptedRequest is a request other than initialize, server/discover and ping.
type scriptedRequest struct {
	*script
	id, method string
	params     []byte
}

func newScriptedRig(t *testing.T, handle func(scriptedRequest), settings ...setting) *rig {
	return newRigOn(t, func(r *rig) Upstream {
		return Streams(func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
			r.dials.Add(1)
			return (&script{ctx: ctx, out: out}).serve(in, handle)
		})
	}, settings...)
}

func (s *script) serve(in io.Reader, handle func(scriptedRequest)) error {
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		var m struct {
			ID, Params, Result json.RawMessage
			Method             string
		}
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			return err
		}
		switch req := (scriptedRequest{s, string(m.ID), m.Method, m.Params}); {
		case m.ID == nil:
		case m.Method == "":
			if answer, ok := s.answers.Load(req.id); ok {
				answer.(chan string) <- string(m.Result)
			}
		case m.Method == "initialize":
			req.reply(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"logging":{}},"serverInfo":{"name":"script","version":"1"}}`)
		case m.Method == "server/discover":
			s.send(`"id":%s,"error":{"code":-32601,"message":"no"}`, m.ID)
		case m.Method == "ping", m.Method == "logging/setLevel":
			req.reply(`{}`)
		default:
			go handle(req)
		}
	}
	return lines.Err()
}

func (s *script) send(members string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.frozen {
		fmt.Fprintf(s.out, `{"jsonrpc":"2.0",`+members+"}\n", args...)
	}
}

func (s *script) freeze() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frozen = true
}

func (r scriptedRequest) find(path ...string) string {
	return rawjson.Text(rawjson.Find(r.params, path...))
}

func (r scriptedRequest) reply(result string) { r.send(`"id":%s,"result":%s`, r.id, result) }

func (r scriptedRequest) replyText(text string) {
	r.reply(fmt.Sprintf(`{"content":[{"type":"text","text":%q}]}`, text))
}

func (r scriptedRequest) log(text string) {
	r.send(`"method":"notifications/message","params":{"level":"error","data":%q}`, text)
}

// ask returns the result of an elicitation, or "" if there is none.
func (r scriptedRequest) ask(message string) string {
	id, answer := `"q`+r.id+`"`, make(chan string, 1)
	r.answers.Store(id, answer)
	r.send(`"id":%s,"method":"elicitation/create","params":{"message":%q,"requestedSchema":{"type":"object","properties":{}}}`, id, message)
	select {
	case result := <-answer:
		return result
	case <-r.ctx.Done():
		return ""
	}
}
