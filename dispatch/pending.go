package dispatch

import (
	"bytes"
	"context"
	"strconv"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// pending tracks the requests that wait for one peer's responses.
type pending struct {
	mu      sync.Mutex
	last    int64
	waiters map[jsonrpc.ID]*waiter // by id, and by progress token
	err     error                  // why no response can come

	// A response may still come for the ids in unanswered, or up to forgotten.
	unanswered map[jsonrpc.ID]struct{}
	forgotten  int64
}

// A waiter is one request that has been sent.
type waiter struct {
	id, token jsonrpc.ID
	request   *request
	row       *tables.Row // nil unless the result may be decoded as it arrives
	params    codec.Value // as sent, if row is set

	done chan struct{} // closed once the outcome is set
	outcome
}

// An outcome is how a request ended. One of value, text and err is set.
type outcome struct {
	value codec.Value // the result, if it was decoded with its envelope
	text  []byte      // the result otherwise
	err   error

	answered bool // it is the peer's response
}

// result returns the outcome as the request's sender wants it.
func (w *waiter) result(row tables.Row, params codec.Value, opts []codec.Option) (codec.Value, error) {
	if w.err != nil || w.value != nil {
		return w.value, w.err
	}
	return w.request.reader.decode(row, params, w.text, opts...)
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

// expect says what w's result will be decoded by.
func (p *pending) expect(w *waiter, row *tables.Row, params codec.Value) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.row, w.params = row, params
}

// expecting returns the waiter whose result, of that id, can be decoded at rev.
func (p *pending) expecting(id jsonrpc.ID, rev eras.Revision) *waiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.waiters[id]; w != nil && w.id == id && w.row != nil && w.row.Revision == rev {
		return w
	}
	return nil
}

func (p *pending) find(key jsonrpc.ID) *waiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.waiters[key]
}

// takeLate reports whether a response that nobody waits for may be that of a request which ended without it.
func (p *pending) takeLate(id jsonrpc.ID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, late := p.unanswered[id]
	delete(p.unanswered, id)
	n, ok := id.Int()
	return late || ok && n >= 1 && n <= p.forgotten
}

// noteUnanswered needs the lock.
func (p *pending) noteUnanswered(id jsonrpc.ID) {
	const maxUnanswered = 64
	if len(p.unanswered) == maxUnanswered {
		p.unanswered, p.forgotten = nil, p.last
	}
	if p.unanswered == nil {
		p.unanswered = map[jsonrpc.ID]struct{}{}
	}
	p.unanswered[id] = struct{}{}
}

// listeners returns those of the listen requests under way.
func (p *pending) listeners() (listeners []*listener) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, w := range p.waiters {
		if key == w.id && w.request.listener != nil {
			listeners = append(listeners, w.request.listener)
		}
	}
	return listeners
}

// settle ends the wait for a request, unless it has ended, and reports whether it did.
func (p *pending) settle(id jsonrpc.ID, end outcome) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.waiters[id]
	if w == nil || w.id != id {
		return false
	}
	delete(p.waiters, w.id)
	delete(p.waiters, w.token)
	if !end.answered {
		p.noteUnanswered(id)
	}
	w.outcome = end
	close(w.done)
	return true
}

// resolve settles the request that a response answers, and reports whether one was waiting.
// decoded is the result as the waiter's row read it, or nil.
func (p *pending) resolve(m *jsonrpc.Message, decoded codec.Value) bool {
	end := outcome{answered: true}
	switch w := p.find(m.ID); {
	case w == nil:
		return false
	case m.Kind == jsonrpc.KindError:
		end.err = m.Error
	case decoded != nil && w.request.reader.accepts(*w.row, decoded):
		end.value = decoded
	default:
		end.text = bytes.Clone(m.Result)
	}
	return p.settle(m.ID, end)
}

// wait waits for the response, and reports whether ctx made it give up instead.
func (p *pending) wait(ctx context.Context, w *waiter) (abandoned bool) {
	select {
	case <-w.done:
	case <-ctx.Done():
		abandoned = p.settle(w.id, outcome{err: ctx.Err()})
	}
	// Over HTTP the peer sees ctx end as soon as we do, and the error that this causes can arrive first.
	if w.answered && w.err != nil && ctx.Err() != nil {
		w.err = ctx.Err()
	}
	return abandoned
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
	p.waiters, p.forgotten = nil, p.last
}

// reopen takes requests again after fail. Their ids go on from the earlier ones.
func (p *pending) reopen() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.err = nil
}

func (w *waiter) settled() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}
