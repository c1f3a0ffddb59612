package dispatch

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
)

// A Bus carries messages among the replicas of a server. Both methods must
// return soon after ctx is done, and may run at the same time.
type Bus interface {
	// Publish sends a message to every subscriber. After an error it is called
	// again with the same contents, so a message may arrive twice.
	Publish(ctx context.Context, message []byte) error
	// Subscribe calls ready once it will miss no message, and then receive for each
	// in order. It must return as soon as it may have missed one, and so must
	// notice a connection that has gone silent, and never reconnect by itself.
	Subscribe(ctx context.Context, ready func(), receive func(message []byte)) error
}

const (
	busVersion      = 1
	maxUnsentBytes  = 4 << 20
	busSendTimeout  = 5 * time.Second
	maxBusRetryWait = 2 * time.Second
)

// A busMessage is all that one replica had to say at one moment.
type busMessage struct {
	Version int        `json:"version"`
	From    string     `json:"from"`
	Events  []busEvent `json:"events,omitempty"`
	// Dropped says that there were more events than the sender could hold.
	Dropped bool `json:"dropped,omitzero"`
}

// A busEvent is a change notification, or a broadcast.
type busEvent struct {
	Method  string          `json:"method,omitzero"`
	Params  json.RawMessage `json:"params,omitzero"`
	Topic   string          `json:"topic,omitzero"`
	Payload []byte          `json:"payload,omitzero"`
}

func (e busEvent) size() int {
	const overhead = 32
	return overhead + len(e.Method) + len(e.Params) + len(e.Topic) + len(e.Payload)
}

// A busMember is a router's place on a bus.
type busMember struct {
	router *Router
	bus    Bus
	id     string
	queued chan struct{} // wakes the sender

	mu          sync.Mutex
	unsent      []busEvent
	unsentBytes int
	dropped     bool
	// unbroken lasts while no message is missed. It is nil while the bus is lost.
	unbroken context.Context
	broken   context.CancelFunc
	restored chan struct{} // closed when unbroken is next set
}

// JoinBus has what is published on this router reach the subscribers of all the
// others on the bus, and the reverse. Call it once, after the registrations and
// before the router serves. It connects in the background, and again after each
// failure, which goes to [WireConfig.OnError].
//
// Whenever a change may have been missed, listen streams end with an error, so
// that their clients fetch afresh. New ones are refused until the bus is back.
// A legacy peer has no stream to end, and is then told that all it watches has changed.
//
// The function that it returns sends what is still waiting, for up to a second,
// and leaves the bus.
func (r *Router) JoinBus(bus Bus) (leave func()) {
	if bus == nil || r.hub.bus != nil {
		r.fail(errors.New("JoinBus takes one bus, which is not nil"))
		return func() {}
	}
	m := &busMember{router: r, bus: bus, id: rand.Text(), queued: make(chan struct{}, 1), restored: make(chan struct{})}
	r.hub.bus = m
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { m.keepSubscribed(ctx) })
	running.Go(func() { m.keepSending(ctx) })
	return sync.OnceFunc(func() {
		stop()
		running.Wait()
		m.send(context.Background(), bestEffortTimeout)
	})
}

// Broadcast passes a payload to the hooks that the other routers on the bus have
// for the topic. It does not wait, and does nothing without a bus. A payload may
// be lost or arrive twice, so let it say only that something should be looked at.
func (r *Router) Broadcast(topic string, payload []byte) {
	if m := r.hub.bus; m != nil {
		m.enqueue(busEvent{Topic: topic, Payload: slices.Clone(payload)})
	}
}

// OnBroadcast adds a hook for what other routers pass to [Router.Broadcast]. It must not block.
func (r *Router) OnBroadcast(topic string, hook func(payload []byte)) {
	if hook == nil {
		r.fail(errors.New("a broadcast hook is nil"))
		return
	}
	r.hub.mu.Lock() // the bus may be delivering already
	defer r.hub.mu.Unlock()
	if r.hub.broadcastHooks == nil {
		r.hub.broadcastHooks = map[string][]func([]byte){}
	}
	r.hub.broadcastHooks[topic] = append(r.hub.broadcastHooks[topic], hook)
}

func (m *busMember) enqueueChange(method string, params codec.Value) (err error) {
	event := busEvent{Method: method}
	if !isNil(params) {
		event.Params, err = genrt.MarshalJSON(params)
	}
	if err == nil {
		m.enqueue(event)
	}
	return err
}

func (m *busMember) enqueue(event busEvent) {
	m.mu.Lock()
	if m.unsentBytes+event.size() > maxUnsentBytes {
		m.dropped = true
	} else {
		m.unsent = append(m.unsent, event)
		m.unsentBytes += event.size()
	}
	m.mu.Unlock()
	select {
	case m.queued <- struct{}{}:
	default:
	}
}

func (m *busMember) keepSending(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.queued:
		}
		for failures := 0; !m.send(ctx, busSendTimeout) && waitToRetryBus(ctx, failures); failures++ {
		}
	}
}

// send publishes the events that wait, which stay queued unless it succeeds.
func (m *busMember) send(ctx context.Context, timeout time.Duration) (sent bool) {
	m.mu.Lock()
	message, size := busMessage{busVersion, m.id, m.unsent, m.dropped}, m.unsentBytes
	m.dropped = false
	m.mu.Unlock()
	if len(message.Events) == 0 && !message.Dropped {
		return true
	}
	text, err := json.Marshal(message)
	if err == nil {
		limited, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		err = m.bus.Publish(limited, text)
	}
	if err != nil && ctx.Err() == nil {
		m.router.report(ctx, fmt.Errorf("dispatch: publishing on the bus: %w", err))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil {
		m.dropped = m.dropped || message.Dropped
		return false
	}
	m.unsent = slices.Clone(m.unsent[len(message.Events):])
	m.unsentBytes -= size
	return true
}

func waitToRetryBus(ctx context.Context, failures int) bool {
	select {
	case <-time.After(min(backOff(failures), maxBusRetryWait)):
		return true
	case <-ctx.Done():
		return false
	}
}
