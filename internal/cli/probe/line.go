package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// What one connection may bring before it counts as a flood.
const (
	maxFrames = 10_000
	maxBytes  = 128 << 20
)

var (
	errFlood      = fmt.Errorf("the server sent more than %d frames or %d MiB", maxFrames, maxBytes>>20)
	errNoResponse = errors.New("the HTTP response held no answer to the request")
)

// A line is one connection, on which one request at a time is under way. It
// records whatever passes, and is lenient in what it takes for an answer.
type line struct {
	carrier  dispatch.Carrier
	revision eras.Revision
	ctx      context.Context // done, with the cause, once no more can come
	end      context.CancelCauseFunc
	replies  sync.WaitGroup

	mu        sync.Mutex
	method    string // of the last request
	awaited   []byte // its id, until it is answered
	answered  chan []byte
	records   []record
	bytes     int
	junk      int
	firstJunk []byte
}

// A record is a frame, and the request that was the last before it.
type record struct {
	sender tables.Sender
	method string
	frame  []byte
}

func newLine(carrier dispatch.Carrier, rev eras.Revision) *line {
	l := &line{carrier: carrier, revision: rev}
	l.ctx, l.end = context.WithCancelCause(context.Background())
	carrier.Start(func(frame []byte) { l.receive(frame) }, func(err error) {
		if !carrier.HTTP() { // where only the GET stream has failed
			l.end(err)
		}
	})
	return l
}

// close leaves the records to the caller.
func (l *line) close() {
	l.mu.Lock()
	l.end(dispatch.ErrClosed)
	l.mu.Unlock()
	_ = l.carrier.Close() // how a server takes its dismissal is not probed
	l.replies.Wait()
}

// request returns the response's frame if there was one, beside any error of the carrier's.
func (l *line) request(ctx context.Context, timeout time.Duration, out dispatch.Outbound) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(l.ctx, cancel)()
	answered := make(chan []byte, 1)
	l.mu.Lock()
	l.method, l.awaited, l.answered = out.Method, rawjson.Find(out.Frame, "id"), answered
	l.mu.Unlock()

	out.Receive = l.receive
	err := l.send(ctx, out)
	if err == nil && !l.carrier.HTTP() {
		select {
		case frame := <-answered:
			return frame, nil
		case <-ctx.Done():
		}
	}
	switch {
	case len(answered) > 0:
		return <-answered, err
	case l.ctx.Err() != nil:
		return nil, context.Cause(l.ctx)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return nil, errNoResponse
	}
	return nil, err
}

func (l *line) send(ctx context.Context, out dispatch.Outbound) error {
	out.Revision, out.Header = l.revision, map[string][]string{}
	modern := l.revision.Era() == eras.Modern
	if modern || out.Method != tables.MethodInitialize {
		out.Header[headers.ProtocolVersion] = []string{string(l.revision)}
	}
	if modern {
		out.Header[headers.Method] = []string{out.Method}
	}
	l.mu.Lock()
	l.records = append(l.records, record{tables.Client, l.method, out.Frame})
	l.mu.Unlock()
	return l.carrier.Send(ctx, out)
}

// receive reports whether there is nothing more to wait for.
func (l *line) receive(frame []byte) (done bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch frame = bytes.TrimSpace(frame); {
	case l.ctx.Err() != nil:
		return true
	case isJunk(frame):
		if l.junk++; l.junk == 1 {
			l.firstJunk = bytes.Clone(frame)
		}
		return false
	case len(l.records) >= maxFrames || l.bytes > maxBytes:
		l.end(errFlood)
		return true
	}
	frame = bytes.Clone(frame)
	l.bytes += len(frame)
	l.records = append(l.records, record{tables.Server, l.method, frame})
	if l.answers(frame) {
		l.awaited = nil
		l.answered <- frame
	} else if m, err := jsonrpc.Parse(frame); err == nil && m.Kind == jsonrpc.KindRequest && l.revision.Era() == eras.Legacy {
		l.replies.Go(func() { l.reply(&m) })
	}
	return l.awaited == nil
}

// isJunk tells a stray print, even of JSON, from a frame with faults.
func isJunk(text []byte) bool {
	if !json.Valid(text) {
		return true
	}
	if text[0] == '[' {
		text = rawjson.Child(text, "0")
	}
	has := func(member string) bool { return rawjson.Find(text, member) != nil }
	return !has("jsonrpc") && !(has("id") && (has("result") || has("error") || has("method")))
}

func (l *line) answers(frame []byte) bool {
	if l.awaited == nil || rawjson.Find(frame, "method") != nil {
		return false
	}
	id := rawjson.Find(frame, "id")
	unnamed := rawjson.Find(frame, "error") != nil && (id == nil || string(id) == "null" || l.carrier.HTTP())
	return unnamed || bytes.Equal(id, l.awaited)
}

// reply keeps a legacy server from waiting on a request of its own.
func (l *line) reply(m *jsonrpc.Message) {
	frame, err := jsonrpc.AppendError(nil, m.ID, dispatch.Errorf(jsonrpc.CodeMethodNotFound, "the probe serves only ping"))
	if m.Method == tables.MethodPing {
		frame, err = jsonrpc.AppendResult(nil, l.revision, m.ID, new(dispatch.Raw))
	}
	if err == nil {
		_ = l.send(l.ctx, dispatch.Outbound{Frame: frame, ID: m.ID}) // a server that misses it shows as one that hangs
	}
}
