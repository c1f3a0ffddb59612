package tap

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
)

// Handler records the exchanges of an MCP endpoint.
func (r *Recorder) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		x := &exchange{ResponseWriter: w, recorder: r, number: int(r.exchanges.Add(1))}
		req = x.recordRequest(req)
		defer x.end(req)
		next.ServeHTTP(x, req)
	})
}

// An exchange records one request, and the response that is written through it.
type exchange struct {
	http.ResponseWriter
	recorder *Recorder
	number   int

	started  bool
	encoding string
	events   *events // nil unless the response is a stream that can be read as it comes
	body     buffer
	nesting  rawjson.Nesting // of a JSON body
}

func (x *exchange) record(sender tables.Sender) check.Record {
	return check.Record{Sender: sender, Exchange: x.number}
}

// recordRequest returns a request whose body is still to be read.
func (x *exchange) recordRequest(req *http.Request) *http.Request {
	start, err := io.ReadAll(io.LimitReader(req.Body, maxFrame+1))
	record := x.record(tables.Client)
	record.Method, record.Header = req.Method, req.Header.Clone()
	data, whole := decompress(start, req.Header.Get("Content-Encoding"))
	if whole {
		record.Data = data
	} else {
		x.recorder.skip()
	}
	x.recorder.add(record)
	// net/http closes the body once the response starts. If a transport then looked
	// there for its end, it would fail, and cut off the response's stream.
	var body io.Reader = bytes.NewReader(start)
	if err != nil || len(start) > maxFrame {
		body = io.MultiReader(body, req.Body) // for the rest, or the same error
	}
	req = req.WithContext(req.Context())
	req.Body = io.NopCloser(body)
	return req
}

// decompress reports false for data that is too long, or that it cannot read.
func decompress(data []byte, encoding string) (_ []byte, ok bool) {
	switch strings.ToLower(encoding) {
	case "", "identity":
	case "gzip":
		unzipped, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(unzipped, maxFrame+1))
		}
		if err != nil {
			return nil, false
		}
	default:
		return nil, false
	}
	return data, len(data) <= maxFrame
}

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

func (x *exchange) WriteHeader(status int) {
	x.start(status)
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) start(status int) {
	if x.started || status < http.StatusOK {
		return
	}
	record := x.record(tables.Server)
	record.Status, record.Header = status, x.Header().Clone()
	x.recorder.add(record)
	x.started, x.encoding = true, x.Header().Get("Content-Encoding")
	if x.isStream() && x.encoding == "" {
		x.events = &events{exchange: x}
	}
}

func (x *exchange) isStream() bool {
	return strings.HasPrefix(strings.ToLower(x.Header().Get("Content-Type")), "text/event-stream")
}

func (x *exchange) Write(p []byte) (int, error) {
	x.start(http.StatusOK)
	if x.events != nil {
		x.events.write(p)
	} else {
		x.body.add(p)
		if x.endsBody(p) {
			x.recordBody() // before the client can act on it
		}
	}
	return x.ResponseWriter.Write(p)
}

// endsBody reports whether p, the latest piece, completes the body's length or its JSON.
func (x *exchange) endsBody(p []byte) bool {
	if length := x.Header().Get("Content-Length"); length != "" {
		return length == strconv.Itoa(len(x.body.data))
	}
	if x.encoding != "" || !strings.Contains(x.Header().Get("Content-Type"), "json") {
		return false
	}
	for _, c := range p {
		x.nesting.Step(c)
	}
	return x.nesting.Depth == 0 && bytes.ContainsAny(p, "}]")
}

func (x *exchange) recordBody() {
	if len(x.body.data) > 0 {
		data, whole := decompress(x.body.data, x.encoding)
		// A compressed stream's events would be recorded after the answers to them.
		x.body = buffer{data: data, tooLong: !whole || x.isStream()}
	}
	x.body.flush(x.recorder, x.record(tables.Server))
}

// end records the rest. If the request's context is done, it was the client who hung up.
func (x *exchange) end(req *http.Request) {
	x.recordBody()
	record := x.record(tables.Server)
	if req.Context().Err() != nil {
		record.Sender = tables.Client
	}
	record.End = true
	x.recorder.add(record)
}
