package proxy

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A connection is one process of the server's, or one session or HTTP client with it.
type connection struct {
	proxy     *Proxy
	group     *group
	openedFor need
	openerCtx context.Context // has the values of the request that it was opened for

	ctx    context.Context // done once the connection is to close
	stop   context.CancelFunc
	closed chan struct{}

	// These do not change once connected is set.
	connectErr error
	client     *dispatch.Client
	server     dispatch.Server
	declared   *mcptypes.ClientCapabilities
	pipe       bool

	// The pool's lock guards these.
	connected     bool
	holders       int // the requests that hold it or wait for it
	subscriptions int
	operations    []*operation
	abandoned     []abandonedCall
	tasks         heldTasks
	hasServed     bool // it has had an operation, and so may hold state
	lastUsed      time.Time

	initialized     chan struct{} // closed once its session's client may be sent requests
	markInitialized func()

	lastRequest  atomic.Pointer[httpRequest]
	hasAbandoned atomic.Bool  // spares most frames the pool's lock
	questions    atomic.Int32 // that await an answer
	lastAnswer   atomic.Pointer[time.Time]
	frames       atomic.Int64 // that the server has sent
	pinging      atomic.Bool
	lost         atomic.Bool // the server ended it
}

func newConnection(ctx context.Context, p *Proxy, g *group, n need) *connection {
	conn := &connection{proxy: p, group: g, openedFor: n, openerCtx: context.WithoutCancel(ctx), closed: make(chan struct{}), initialized: make(chan struct{})}
	conn.openedFor.operation = nil // which must not stay in memory
	conn.ctx, conn.stop = context.WithCancel(conn.openerCtx)
	conn.markInitialized = sync.OnceFunc(func() { close(conn.initialized) })
	if !n.handshake {
		conn.markInitialized() // it replaces one that was lost
	}
	return conn
}

func isLegacy(rev eras.Revision) bool { return rev.Era() == eras.Legacy }

func (conn *connection) shared() bool { return conn.openedFor.session == nil }

func (conn *connection) modern() bool { return !isLegacy(conn.server.Revision) }

// keepsState reports whether the server has a process or a session for the connection, which ends with it.
func (conn *connection) keepsState() bool { return conn.pipe || !conn.modern() }
