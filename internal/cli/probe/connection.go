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

// A connection has one request under way at a time. It
// records whatever passes, and is lenient in what it takes for an answer.
type connection struct {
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

func newConnection(carrier dispatch.Carrier, rev eras.Revision) *connection {
	c := &connection{carrier: carrier, revision: rev}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	carrier.Start(func(frame []byte) { c.receive(frame) }, func(err error) {
		if !carrier.HTTP() { // where only the GET stream has failed
			c.end(err)
		}
	})
	return c
}

// close leaves the records to the caller.
func (c *connection) close() {
	c.mu.Lock()
	c.end(dispatch.ErrClosed)
	c.mu.Unlock()
	_ = c.carrier.Close() // how the server shuts down is not checked
	c.replies.Wait()
}

// request returns the response's frame if there was one, beside any error of the carrier's.
func (c *connection) request(ctx context.Context, timeout time.Duration, out dispatch.Outbound) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	answered := make(chan []byte, 1)
	c.mu.Lock()
	c.method, c.awaited, c.answered = out.Method, rawjson.Find(out.Frame, "id"), answered
	c.mu.Unlock()

	out.Receive = c.receive
	err := c.send(ctx, out)
	if err == nil && !c.carrier.HTTP() {
		select {
		case frame := <-answered:
			return frame, nil
		case <-ctx.Done():
		}
	}
	switch {
	case len(answered) > 0:
		return <-answered, err
	case c.ctx.Err() != nil:
		return nil, context.Cause(c.ctx)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return nil, errNoResponse
	}
	return nil, err
}

func (c *connection) send(ctx context.Context, out dispatch.Outbound) error {
	out.Revision, out.Header = c.revision, map[string][]string{}
	modern := c.revision.Era() == eras.Modern
	if modern || out.Method != tables.MethodInitialize {
		out.Header[headers.ProtocolVersion] = []string{string(c.revision)}
	}
	if modern {
		out.Header[headers.Method] = []string{out.Method}
	}
	c.mu.Lock()
	c.records = append(c.records, record{tables.Client, c.method, out.Frame})
	c.mu.Unlock()
	return c.carrier.Send(ctx, out)
}

// receive reports whether there is nothing more to wait for.
func (c *connection) receive(frame []byte) (done bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch frame = bytes.TrimSpace(frame); {
	case c.ctx.Err() != nil:
		return true
	case isJunk(frame):
		c.junk++
		if c.junk == 1 {
			c.firstJunk = bytes.Clone(frame)
		}
		return false
	case len(c.records) >= maxFrames || c.bytes > maxBytes:
		c.end(errFlood)
		return true
	}
	frame = bytes.Clone(frame)
	c.bytes += len(frame)
	c.records = append(c.records, record{tables.Server, c.method, frame})
	if c.answers(frame) {
		c.awaited = nil
		c.answered <- frame
	} else if m, err := jsonrpc.Parse(frame); err == nil && m.Kind == jsonrpc.KindRequest && c.revision.Era() == eras.Legacy {
		c.replies.Go(func() { c.reply(&m) })
	}
	return c.awaited == nil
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

func (c *connection) answers(frame []byte) bool {
	if c.awaited == nil || rawjson.Find(frame, "method") != nil {
		return false
	}
	id := rawjson.Find(frame, "id")
	unnamed := rawjson.Find(frame, "error") != nil && (id == nil || string(id) == "null" || c.carrier.HTTP())
	return unnamed || bytes.Equal(id, c.awaited)
}

// reply keeps a legacy server from waiting on a request of its own.
func (c *connection) reply(m *jsonrpc.Message) {
	frame, err := jsonrpc.AppendError(nil, m.ID, dispatch.Errorf(jsonrpc.CodeMethodNotFound, "the probe serves only ping"))
	if m.Method == tables.MethodPing {
		frame, err = jsonrpc.AppendResult(nil, c.revision, m.ID, new(dispatch.Raw))
	}
	if err == nil {
		_ = c.send(c.ctx, dispatch.Outbound{Frame: frame, ID: m.ID}) // a server that misses it shows as one that hangs
	}
}
