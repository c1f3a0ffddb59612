package probe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/sse"
)

// What one connection may bring before it counts as a flood.
const (
	maxRecords = 10_000
	maxBytes   = 128 << 20
)

var (
	errFlood      = fmt.Errorf("the server sent more than %d frames or %d MiB", maxRecords, maxBytes>>20)
	errNoResponse = errors.New("the HTTP response held no answer to the request")
)

// A connection has one request under way at a time. It
// records whatever passes, and is lenient in what it takes for an answer.
type connection struct {
	carrier   dispatch.Carrier
	child     *child            // nil over HTTP
	transport http.RoundTripper // nil on stdio
	revision  eras.Revision
	ctx       context.Context // done, with the cause, once no more can come
	end       context.CancelCauseFunc
	replies   sync.WaitGroup

	mu         sync.Mutex
	method     string // of the last request
	awaited    []byte // its id, until it is answered
	answered   chan []byte
	sawFalseID bool  // a response since then answers no request
	events     *tail // of its event stream
	lastPost   *http.Request
	stream     int // the exchange of the last GET
	unchecked  bool
	records    []record
	bytes      int
	junk       int
	firstJunk  []byte
}

// A record is a frame or an HTTP head, and the call that it came with or after.
type record struct {
	check.Record
	method    string
	unchecked bool // no finding on it counts
}

func connect(t *Target, rev eras.Revision, transport http.RoundTripper) (c *connection, err error) {
	c = &connection{revision: rev, events: new(tail)}
	switch {
	case t.unusable != nil:
		err = t.unusable
	case t.endpoint != "":
		c.transport = cmp.Or[http.RoundTripper](transport, http.DefaultTransport.(*http.Transport).Clone())
		c.carrier, err = sse.NewFallbackCarrier(t.endpoint, sse.CarrierOptions{Header: t.header, Client: &http.Client{Transport: c}})
	default:
		c.child, err = startChild(t.command())
		c.carrier = c.child
	}
	if err != nil {
		return nil, err
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	c.carrier.Start(func(frame []byte) { c.receive(frame, 0) }, func(err error) {
		if !c.carrier.HTTP() { // else only the GET stream has failed
			c.end(err)
		}
	})
	return c, nil
}

// record adds a record and returns its number. The caller holds the lock.
func (c *connection) record(r check.Record, method string) int {
	if len(c.records) >= maxRecords {
		c.end(errFlood)
	}
	c.records = append(c.records, record{r, method, c.unchecked})
	return len(c.records)
}

// setUnchecked keeps findings on all that follows out of the report.
func (c *connection) setUnchecked() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unchecked = true
}

// close returns the records.
func (c *connection) close() []record {
	c.mu.Lock()
	c.end(dispatch.ErrClosed)
	c.mu.Unlock()
	_ = c.carrier.Close() // how the server shuts down is not checked
	c.replies.Wait()
	if own, ok := c.transport.(*http.Transport); ok {
		own.CloseIdleConnections()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.usesSSE() {
		return framesOf(c.records)
	}
	return slices.Clone(c.records) // a GET may still be on its way out
}

// request returns the response's frame if there was one, beside any error of the carrier's.
func (c *connection) request(ctx context.Context, timeout time.Duration, out dispatch.Outbound) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	answered := make(chan []byte, 1)
	c.mu.Lock()
	c.method, c.awaited, c.answered = out.Method, rawjson.Find(out.Frame, "id"), answered
	c.sawFalseID, c.events = false, new(tail)
	c.mu.Unlock()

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

// send sends a frame with the usual headers, as out.Header changes them.
func (c *connection) send(ctx context.Context, out dispatch.Outbound) error {
	changes := out.Header
	out.Revision, out.Header = c.revision, map[string][]string{}
	modern := c.revision.Era() == eras.Modern
	if modern || out.Method != tables.MethodInitialize {
		out.Header[headers.ProtocolVersion] = []string{string(c.revision)}
	}
	if modern {
		out.Header[headers.Method] = []string{out.Method}
	}
	maps.Copy(out.Header, changes)
	maps.DeleteFunc(out.Header, func(_ string, values []string) bool { return values == nil })
	c.mu.Lock()
	number := c.record(check.Record{Sender: tables.Client, Data: out.Frame}, cmp.Or(out.Method, c.method))
	c.mu.Unlock()
	if out.Method != "" && !out.ID.IsZero() {
		out.Receive = func(frame []byte) bool { return c.receive(frame, number) }
	}
	return c.carrier.Send(context.WithValue(ctx, exchangeKey{}, number), out)
}

// receive takes a frame of an exchange, or with none of the connection or its
// GET stream. It reports whether there is nothing more to wait for.
func (c *connection) receive(frame []byte, exchange int) (done bool) {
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
	case c.bytes > maxBytes:
		c.end(errFlood)
		return true
	}
	frame = bytes.Clone(frame)
	c.bytes += len(frame)
	c.record(check.Record{Sender: tables.Server, Data: frame, Exchange: cmp.Or(exchange, c.stream)}, c.method)
	if c.answers(frame) {
		c.awaited = nil
		c.answered <- frame
	} else if m, err := jsonrpc.Parse(frame); err == nil && m.Kind == jsonrpc.KindRequest && c.revision.Era() == eras.Legacy {
		c.replies.Go(func() { c.reply(&m) })
	} else if m.Kind.IsResponse() && !c.sawFalseID {
		c.sawFalseID = !c.hasSent(rawjson.Find(frame, "id"))
	}
	return c.awaited == nil
}

// hasSent tells a late answer from one with a false id.
func (c *connection) hasSent(id []byte) bool {
	return slices.ContainsFunc(c.records, func(r record) bool { return r.Sender == tables.Client && bytes.Equal(rawjson.Find(r.Data, "id"), id) })
}

// errorOf returns a response's error, or nil. Some servers send null beside a result.
func errorOf(response []byte) []byte {
	if value := rawjson.Find(response, "error"); string(value) != "null" {
		return value
	}
	return nil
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
	unnamed := errorOf(frame) != nil && (id == nil || string(id) == "null" || c.carrier.HTTP())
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
