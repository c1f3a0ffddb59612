package dispatch

import (
	"bytes"
	"context"
	"strconv"
	"sync"

	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// pending tracks the requests that wait for one peer's responses.
type pending struct {
	mu      sync.Mutex
	last    int64
	waiters map[jsonrpc.ID]*waiter // by id, and by progress token
	err     error                  // why no response can come
}

// A waiter is one request that has been sent.
type waiter struct {
	id, token jsonrpc.ID
	request   *request
	done      chan struct{} // closed once result or err is set
	result    []byte
	err       error
}

func (p *pending) add(req *request) (*waiter, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err != nil {
		return nil, p.err
	}
	if p.waiters == nil {
		p.waiters = map[jsonrpc.ID]*waiter{}
	}
	p.last++
	w := &waiter{id: jsonrpc.IntID(p.last), request: req, done: make(chan struct{})}
	p.waiters[w.id] = w
	if req.progress != nil {
		w.token = jsonrpc.StringID("progress-" + strconv.FormatInt(p.last, 10))
		p.waiters[w.token] = w
	}
	return w, nil
}

func (p *pending) find(key jsonrpc.ID) *waiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.waiters[key]
}

// feeds returns those of the listen requests under way.
func (p *pending) feeds() (feeds []*Feed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, w := range p.waiters {
		if key == w.id && w.request.feed != nil {
			feeds = append(feeds, w.request.feed)
		}
	}
	return feeds
}

// settle ends the wait for a request, unless it has ended, and reports whether it did.
func (p *pending) settle(id jsonrpc.ID, result []byte, err error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.waiters[id]
	if w == nil || w.id != id {
		return false
	}
	delete(p.waiters, w.id)
	delete(p.waiters, w.token)
	w.result, w.err = result, err
	close(w.done)
	return true
}

// resolve settles the request that a response answers. A late one answers none.
func (p *pending) resolve(m *jsonrpc.Message) bool {
	if m.Kind == jsonrpc.KindError {
		return p.settle(m.ID, nil, m.Error)
	}
	return p.settle(m.ID, bytes.Clone(m.Result), nil)
}

// wait waits for the response, and reports whether ctx made it give up instead.
func (p *pending) wait(ctx context.Context, w *waiter) (abandoned bool) {
	select {
	case <-w.done:
		return false
	case <-ctx.Done():
		return p.settle(w.id, nil, ctx.Err())
	}
}

// progress hands a report to the request that asked for it, if there is one.
func (p *pending) progress(params *mcptypes.ProgressNotificationParams) bool {
	w := p.find(params.ProgressToken)
	if w == nil || w.token != params.ProgressToken {
		return false
	}
	w.request.progress(params)
	return true
}

func (p *pending) fail(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil {
		p.err = err
	}
	for key, w := range p.waiters {
		if key == w.id {
			w.err = p.err
			close(w.done)
		}
	}
	p.waiters = nil
}

func (w *waiter) settled() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}
