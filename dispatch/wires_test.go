package dispatch_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

// A tap holds one conversation's frames to their revision's schema.
type tap struct {
	t     testing.TB
	table *tables.Table

	mu       sync.Mutex
	session  eras.Revision
	requests map[exchange][]byte
	frames   []string
}

type exchange struct {
	asker tables.Sender
	id    jsonrpc.ID
}

type probe struct {
	Params struct {
		ProtocolVersion eras.Revision
		Meta            struct {
			Version eras.Revision `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	}
	Result struct{ ProtocolVersion eras.Revision }
}

func versionsIn(frame []byte) (p probe) {
	_ = json.Unmarshal(frame, &p) // what is not there stays empty
	return p
}

// note records a frame without judging it, and returns how to judge it.
func (tp *tap) note(from tables.Sender, data []byte) validate.Frame {
	tp.mu.Lock()
	defer tp.mu.Unlock()
	if tp.requests == nil {
		tp.requests = map[exchange][]byte{}
	}
	tp.frames = append(tp.frames, string(data))
	f, named := validate.Frame{Sender: from, Data: data}, data
	switch m, _ := jsonrpc.Parse(data); {
	case m.Kind == jsonrpc.KindRequest:
		tp.requests[exchange{from, m.ID}] = bytes.Clone(data)
	case m.Kind == jsonrpc.KindResult:
		f.Request = tp.requests[exchange{from.Peer(), m.ID}]
		fallthrough
	case m.Kind == jsonrpc.KindError:
		named = tp.requests[exchange{from.Peer(), m.ID}]
	}
	if agreed := versionsIn(data).Result.ProtocolVersion; agreed != "" {
		tp.session = agreed
	}
	p := versionsIn(named).Params
	for _, f.Revision = range []eras.Revision{p.Meta.Version, tp.session, p.ProtocolVersion, eras.Latest()} {
		if f.Revision.Known() {
			break
		}
	}
	return f
}

func (tp *tap) check(from tables.Sender, data []byte) {
	f, v := tp.note(from, data), validate.New(tp.table)
	if strings.Contains(string(data)+string(f.Request), `"method":"acme/`) {
		if _, err := jsonrpc.Parse(data); err != nil { // no schema has a vendor's method
			tp.t.Errorf("the %s sent %s: %v", from, data, err)
		}
		return
	}
	if err := v.Frame(f); err != nil {
		tp.t.Errorf("at %s the %s sent %s: %v", f.Revision, from, data, err)
	}
	foreign, err := v.ForeignInFrame(f)
	if bytes.Contains(data, []byte(`"`+legacyExtension+`"`)) && len(foreign) == 1 && strings.HasSuffix(foreign[0].Pointer, "/capabilities/extensions") {
		foreign = nil // sent on purpose
	}
	if err != nil || len(foreign) > 0 {
		tp.t.Errorf("at %s the %s sent %s, with members of other revisions: %v %v", f.Revision, from, data, foreign, err)
	}
}

// count returns how many frames so far contain the text.
func (tp *tap) count(text string) int {
	tp.mu.Lock()
	defer tp.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(tp.frames), func(frame string) bool { return !strings.Contains(frame, text) }))
}

// A pipe is a carrier like stdio: one Conn, and frames in order each way.
type pipe struct {
	*tap
	router   *dispatch.Router
	conn     *dispatch.Conn
	ignore   string // a method that the server never sees
	up, down chan []byte
	closed   chan struct{}
	work     sync.WaitGroup
}

func newPipe(t testing.TB, r *dispatch.Router) *pipe {
	return &pipe{tap: &tap{t: t, table: tables.Core()}, router: r, up: make(chan []byte), down: make(chan []byte, 16), closed: make(chan struct{})}
}

func (p *pipe) Start(receive func([]byte), _ func(error)) {
	send := func(ctx context.Context, frame []byte) error { return p.put(ctx, tables.Server, p.down, frame) }
	p.conn = p.router.NewConn(dispatch.ConnOptions{Send: send})
	p.work.Go(func() { p.each(p.down, receive) })
	p.work.Go(func() {
		p.each(p.up, func(frame []byte) {
			job := p.conn.Accept(context.Background(), dispatch.Inbound{Frame: frame})
			p.work.Go(func() {
				if reply := job.Run(); reply.Frame != nil {
					_ = send(context.Background(), reply.Frame) // fails only once the pipe is closed
				}
			})
		})
	})
}

func (p *pipe) each(frames chan []byte, f func([]byte)) {
	for {
		select {
		case frame := <-frames:
			f(frame)
		case <-p.closed:
			return
		}
	}
}

func (p *pipe) put(ctx context.Context, from tables.Sender, to chan []byte, frame []byte) error {
	p.check(from, frame)
	select {
	case to <- frame:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-p.closed:
		return dispatch.ErrClosed
	}
}

func (p *pipe) Send(ctx context.Context, out dispatch.Outbound) error {
	if p.ignore != "" && out.Method == p.ignore {
		return nil
	}
	return p.put(ctx, tables.Client, p.up, out.Frame)
}

func (p *pipe) HTTP() bool { return false }

func (p *pipe) Close() error {
	if close(p.closed); p.conn != nil {
		p.conn.Close()
	}
	p.work.Wait()
	return nil
}

// A web is a carrier like Streamable HTTP: a Conn for each modern request, and one for a session.
type web struct {
	*tap
	replicas []*dispatch.Router
	receive  func([]byte)

	mu      sync.Mutex
	turn    int
	session *dispatch.Conn
}

func newWeb(t testing.TB, replicas ...*dispatch.Router) *web {
	return &web{tap: &tap{t: t, table: tables.Core()}, replicas: replicas}
}

func (w *web) Start(receive func([]byte), _ func(error)) { w.receive = receive }
func (w *web) HTTP() bool                                { return true }

func (w *web) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.session != nil {
		w.session.Close()
		w.session = nil
	}
	return nil
}

func (w *web) connFor(out dispatch.Outbound) *dispatch.Conn {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.turn++
	r := w.replicas[w.turn%len(w.replicas)]
	if out.Revision.Era() == eras.Modern {
		return r.NewConn(dispatch.ConnOptions{Stateless: true})
	}
	if out.Method == tables.MethodInitialize {
		w.session = r.NewConn(dispatch.ConnOptions{Send: func(_ context.Context, frame []byte) error {
			w.check(tables.Server, frame)
			w.receive(frame)
			return nil
		}})
	}
	return w.session
}

func (w *web) Send(ctx context.Context, out dispatch.Outbound) error {
	w.check(tables.Client, out.Frame)
	conn := w.connFor(out)
	if conn == nil {
		return fmt.Errorf("status 404: %w", dispatch.ErrSessionLost)
	}
	if out.Revision.Era() == eras.Modern {
		defer conn.Close()
	}
	send := func(_ context.Context, frame []byte) error {
		w.check(tables.Server, frame)
		out.Receive(frame)
		return nil
	}
	reply := conn.Serve(ctx, dispatch.Inbound{Frame: out.Frame, Header: out.Header, Send: send})
	if reply.Frame == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return send(ctx, reply.Frame)
}

// A carrier is a pipe or a web.
type carrier interface {
	dispatch.Carrier
	count(text string) int
}

// A setting is one revision over one kind of carrier.
type setting struct {
	rev  eras.Revision
	http bool
}

// everywhere runs a test over both carriers, at each revision from since on.
func everywhere(t *testing.T, since eras.Revision, test func(t *testing.T, s setting)) {
	for _, rev := range eras.All() {
		if rev >= since {
			t.Run(string(rev)+"/pipe", func(t *testing.T) { test(t, setting{rev, false}) })
			t.Run(string(rev)+"/http", func(t *testing.T) { test(t, setting{rev, true}) })
		}
	}
}

func (s setting) modern() bool { return s.rev.Era() == eras.Modern }

func (s setting) dial(t testing.TB, r *dispatch.Router, config dispatch.ClientConfig) (*dispatch.Client, carrier) {
	var over carrier = newPipe(t, r)
	if s.http {
		over = newWeb(t, r)
	}
	config.Revisions = []eras.Revision{s.rev}
	return newClient(t, over, config), over
}

// A script sends a Conn frames that a test wrote by hand, and checks what comes back.
type script struct {
	*tap
	conn *dispatch.Conn
	sent chan string
}

func newScript(t testing.TB, r *dispatch.Router, opts dispatch.ConnOptions) *script {
	s := &script{tap: &tap{t: t, table: tables.Core()}, sent: make(chan string, 64)}
	opts.Send = s.send
	s.conn = r.NewConn(opts)
	if opts.Session != nil {
		s.session = opts.Session.Revision
	}
	t.Cleanup(s.conn.Close)
	return s
}

func (s *script) send(_ context.Context, frame []byte) error {
	s.check(tables.Server, frame)
	s.sent <- string(frame)
	return nil
}

// serve takes headers as names and values in turn. With none it acts as a pipe.
func (s *script) serve(frame string, header ...string) dispatch.Reply {
	in := dispatch.Inbound{Frame: []byte(frame), Send: s.send}
	if header != nil {
		in.Header = map[string][]string{}
	}
	for pair := range slices.Chunk(header, 2) {
		in.Header[pair[0]] = append(in.Header[pair[0]], pair[1])
	}
	if rev := in.Header[headers.ProtocolVersion]; len(rev) == 1 && s.session == "" && eras.Revision(rev[0]).Era() == eras.Legacy {
		s.session = eras.Revision(rev[0])
	}
	s.note(tables.Client, in.Frame)
	reply := s.conn.Serve(context.Background(), in)
	if reply.Frame != nil {
		s.check(tables.Server, reply.Frame)
	}
	return reply
}
