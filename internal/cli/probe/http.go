package probe

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// An exchangeKey gives a POST's context the number of the record that has its body.
type exchangeKey struct{}

// RoundTrip records the heads of a request and its response, for package check to judge.
func (c *connection) RoundTrip(req *http.Request) (*http.Response, error) {
	if c.isFallbackGET(req) {
		return c.transport.RoundTrip(req)
	}
	number := c.recordRequest(req)
	resp, err := c.transport.RoundTrip(req)
	if err != nil || resp.StatusCode/100 == 3 {
		return resp, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.record(check.Record{Sender: tables.Server, Exchange: number, Status: resp.StatusCode, Header: resp.Header.Clone()}, c.records[number-1].method)
	if req.Method == http.MethodPost && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		resp.Body = teeBody{io.TeeReader(resp.Body, c.events), resp.Body}
	}
	return resp, nil
}

// isFallbackGET reports the request that looks for HTTP+SSE, to which the rules of Streamable HTTP do not apply.
func (c *connection) isFallbackGET(req *http.Request) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return req.Method == http.MethodGet && c.method == tables.MethodInitialize && c.awaited != nil && req.Header.Get(headers.LastEventID) == ""
}

func (c *connection) usesSSE() bool { return c.child == nil && !c.carrier.HTTP() }

// framesOf returns the records as if they had passed on a pipe.
func framesOf(records []record) (frames []record) {
	for _, r := range records {
		if r.Data != nil {
			r.Record = check.Record{Sender: r.Sender, Data: r.Data}
			frames = append(frames, r)
		}
	}
	return frames
}

type teeBody struct {
	io.Reader
	io.Closer
}

func (c *connection) recordRequest(req *http.Request) (number int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	number, _ = req.Context().Value(exchangeKey{}).(int)
	if req.Method != http.MethodPost {
		number = c.record(check.Record{Sender: tables.Client}, req.Method)
	}
	r := &c.records[number-1]
	r.Exchange, r.Method, r.Header = number, req.Method, req.Header.Clone()
	switch req.Method {
	case http.MethodGet:
		c.stream = number
	case http.MethodPost:
		c.lastPost = req
	}
	return number
}

// checkModernHeaders sends requests that a modern server must refuse. Package
// check reports those with false headers that it serves.
func (v *visit) checkModernHeaders(ctx context.Context) {
	const method, future = tables.MethodDiscover, eras.Revision("2999-01-01")
	params, futureParams := v.params(method, nil), modernMeta(future)
	// Whether these are answered at all is not the point.
	_, _ = v.request(ctx, v.Timeout, method, params, http.Header{headers.Method: {tables.MethodListTools}})
	_, _ = v.request(ctx, v.Timeout, method, params, http.Header{headers.Method: nil})
	_, _ = v.request(ctx, v.Timeout, method, futureParams, nil)
	response, _ := v.request(ctx, v.Timeout, method, futureParams, http.Header{headers.ProtocolVersion: {string(future)}})
	if response != nil && string(rawjson.Find(response, "error", "code")) != strconv.Itoa(tables.CodeUnsupportedProtocolVersion) {
		v.reportf(check.SeverityError, RuleHTTP, method, "a request at the unknown revision %s did not get error %d: send it, with 400 and the supported revisions, so that a newer client can choose one",
			future, tables.CodeUnsupportedProtocolVersion)
	}
}

// checkDeadSession asks in a session that is over. Package check judges the
// answer if the server let it be deleted; else one is made up.
func (v *visit) checkDeadSession(ctx context.Context) {
	v.conn.mu.Lock()
	last := v.conn.lastPost
	v.conn.mu.Unlock()
	if last == nil || last.Header.Get(headers.SessionID) == "" {
		return
	}
	if v.deleteSession(ctx, last) {
		_, _ = v.request(ctx, v.Timeout, tables.MethodPing, "", nil)
		return
	}
	_, err := v.request(ctx, v.Timeout, tables.MethodPing, "", http.Header{headers.SessionID: {rand.Text()}})
	if status, ok := errors.AsType[*streamable.StatusError](err); ok && status.StatusCode == http.StatusBadRequest {
		v.reportf(check.SeverityWarning, RuleHTTP, tables.MethodPing, "a request in an unknown session got status 400: answer 404, or clients will not start another after the server restarts")
	}
}

func (v *visit) deleteSession(ctx context.Context, post *http.Request) bool {
	ctx, cancel := context.WithTimeout(ctx, v.Timeout)
	defer cancel()
	req := post.Clone(ctx)
	req.Method, req.Body, req.GetBody, req.ContentLength = http.MethodDelete, nil, nil, 0
	req.Header.Del("Content-Type")
	resp, err := v.conn.RoundTrip(req)
	if err != nil {
		return false
	}
	resp.Body.Close()
	return resp.StatusCode/100 == 2
}
