package dispatch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// busListenWait is how long a listen request waits for the bus, as at start-up.
const busListenWait = 2 * time.Second

func (m *busMember) keepSubscribed(ctx context.Context) {
	for failures := 0; ; failures++ {
		err := m.bus.Subscribe(ctx, func() { m.resume(ctx) }, func(text []byte) { m.receive(ctx, text) })
		if m.suspend() {
			failures = 0
		}
		if ctx.Err() != nil {
			return
		}
		m.router.report(ctx, fmt.Errorf("dispatch: lost the bus: %w", cmp.Or[error](err, ErrClosed)))
		if !waitToRetryBus(ctx, failures) {
			return
		}
	}
}

// suspend ends the listen streams and holds up new ones. It reports whether the bus was up.
func (m *busMember) suspend() (wasUp bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.unbroken == nil {
		return false
	}
	m.broken()
	m.unbroken, m.restored = nil, make(chan struct{})
	return true
}

// resume starts afresh after a time in which changes may have been missed.
func (m *busMember) resume(ctx context.Context) {
	m.suspend()
	m.mu.Lock()
	if m.unbroken == nil {
		m.unbroken, m.broken = context.WithCancel(context.Background())
		close(m.restored)
	}
	m.mu.Unlock()
	m.router.refreshLegacy(ctx)
}

// endOnLoss waits for the bus, and has the stream end once a change may have been missed.
func (m *busMember) endOnLoss(on *stream) error {
	timeout := time.After(busListenWait)
	for {
		m.mu.Lock()
		unbroken, restored := m.unbroken, m.restored
		m.mu.Unlock()
		if unbroken != nil {
			stop := context.AfterFunc(unbroken, func() {
				on.end(Errorf(jsonrpc.CodeInternalError, "the server may have missed changes: listen again, and fetch afresh"))
			})
			context.AfterFunc(on.ctx, func() { stop() })
			return nil
		}
		select {
		case <-restored:
		case <-on.ctx.Done():
			return nil // the listen request reports why
		case <-timeout:
			return Errorf(jsonrpc.CodeInternalError, "the server cannot hear of changes for now: listen again later")
		}
	}
}

// refreshLegacy tells each legacy subscriber that all it watches has changed.
func (r *Router) refreshLegacy(ctx context.Context) {
	r.hub.mu.RLock()
	watched := maps.Clone(r.hub.subscribers) // only its keys are read
	r.hub.mu.RUnlock()
	for t := range watched {
		var params codec.Value
		if t.method == tables.MethodResourceUpdated {
			params = new(mcptypes.ResourceUpdatedNotificationParams) // each gets its own spelling of the URI
		}
		for _, s := range r.hub.subscribersOf(t) {
			if s.stream.id.IsZero() {
				r.sendOrReport(ctx, s, t, params)
			}
		}
	}
}

func (m *busMember) receive(ctx context.Context, text []byte) {
	var message busMessage
	err := json.Unmarshal(text, &message)
	switch {
	case err != nil:
	case message.Version != busVersion:
		err = fmt.Errorf("its version is %d, not %d", message.Version, busVersion)
	case message.From == m.id:
		return
	default:
		for _, event := range message.Events {
			err = errors.Join(err, m.deliver(ctx, event))
		}
		if message.Dropped {
			err = errors.Join(err, fmt.Errorf("its sender had more than %d bytes waiting", maxUnsentBytes))
		}
	}
	if err != nil {
		m.router.report(ctx, fmt.Errorf("dispatch: changes were lost with a message on the bus: %w", err))
		m.resume(ctx)
	}
}

// deliver ignores a change that this release does not know, for nobody here can have asked for it.
func (m *busMember) deliver(ctx context.Context, event busEvent) (err error) {
	r := m.router
	defer r.recoverPanic(ctx, event.Method+event.Topic, &err)
	if features.IsChange(event.Method) {
		if _, err := r.publishHere(ctx, event.Method, new(Raw(event.Params))); err != nil {
			return fmt.Errorf("%s: %w", peertext.Quote(event.Method), err)
		}
	} else if event.Method == "" {
		r.hub.mu.RLock()
		hooks := r.hub.broadcastHooks[event.Topic]
		r.hub.mu.RUnlock()
		for _, hook := range hooks {
			hook(event.Payload)
		}
	}
	return nil
}
