package dispatch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// An Inbound is one frame from the peer. The Conn uses it until it has replied.
type Inbound struct {
	Frame []byte
	// Header holds the HTTP request's headers. It is nil on other transports,
	// which skips the header checks.
	Header map[string][]string
	// Send carries what the handler sends before it returns, one frame at a
	// time and none after the reply. The default is [ConnOptions.Send], except
	// for a modern request over HTTP.
	Send SendFunc
	// Err says that the transport could not read the whole frame, as when it is
	// over a limit. The Conn refuses it, and Frame need hold only its top-level members.
	Err error
}

// Serve handles one frame and returns when its reply is ready, which for
// subscriptions/listen is when the stream has ended.
func (conn *Conn) Serve(ctx context.Context, in Inbound) Reply { return conn.Accept(ctx, in).Run() }

// Accept is the first half of [Conn.Serve], for a transport that serves one
// pipe's frames concurrently. Call it for each frame in the order of arrival,
// and then [Job.Run] on any goroutine. What later frames depend on has
// happened by the time it returns: the handshake, a cancellation, a response,
// a new log level. The handlers of resources/subscribe and resources/unsubscribe
// run one at a time, in the order of arrival.
//
// Middleware, Describe and the hooks of [Router.OnSubscribe] never run on the
// caller's goroutine. For the handshake Accept waits until they have returned or
// asked the peer something, but half a second at most. From then on it is the
// handlers of later frames that wait for initialize.
func (conn *Conn) Accept(ctx context.Context, in Inbound) *Job {
	if jsonrpc.IsBatch(in.Frame) && in.Err == nil {
		return conn.acceptBatch(ctx, in)
	}
	j := conn.newJob(in)
	likely := conn.likelyRevision(in.Header)
	m, params, err := conn.router.read(in.Frame, likely, nil)
	if err != nil && m.ID.IsZero() {
		// The parser stops at a fault, and the id of a response that a handler waits for may come after it.
		if id := responseID(in.Frame); conn.pending.find(id) != nil {
			m.Kind, m.ID = jsonrpc.KindResult, id
		}
	}
	j.params, j.paramsAt = params, likely
	j.accept(ctx, &m, cmp.Or(in.Err, err))
	return j
}

// A Job is a frame that has been accepted. It must be run, once.
type Job struct {
	call      Call
	execution execution
	params    codec.Value
	paramsAt  eras.Revision // at which params were read before the gate, if they were
	observed  *observation

	// handleOnce stands in for handle where another goroutine may get to it first.
	handleOnce func()
	// The outcome of handle.
	reachedHandler bool
	result         codec.Value
	frame          []byte
	memory         *[]byte // of the frame
	err            error

	reply   Reply
	done    bool
	batched bool   // it is a member of a batch
	members []*Job // it is a batch
}

func (conn *Conn) newJob(in Inbound) *Job {
	if in.Header != nil {
		conn.overHTTP.Store(true)
	}
	return &Job{call: Call{conn: conn, header: in.Header, send: in.Send}}
}

// Done reports that no handler is left to run, so that Run returns at once.
func (j *Job) Done() bool { return j.done }

// Listens reports that the job is a subscriptions/listen, which runs for as
// long as the peer likes and so should not take up one of a few workers.
func (j *Job) Listens() bool {
	return !j.done && j.members == nil && j.call.Method() == tables.MethodSubscriptionsListen
}

// Notifies reports that the job is a notification whose handler is still to
// run. Its reply is known, so a transport need not make the peer wait for it.
func (j *Job) Notifies() bool { return !j.done && j.members == nil && j.call.id.IsZero() }

func (j *Job) accept(ctx context.Context, m *jsonrpc.Message, malformed error) {
	c, r := &j.call, j.call.conn.router
	c.id, c.rawParams = m.ID, m.Params
	switch {
	case m.Kind.IsResponse():
		j.acceptResponse(ctx, m, malformed)
	case malformed != nil:
		j.refuse(ctx, m.Method, refusalOf(malformed), statusBadRequest)
	case r.setupErr != nil && m.Kind == jsonrpc.KindRequest:
		j.refuse(ctx, m.Method, r.setupErr, statusOK)
	case r.setupErr != nil:
		j.drop(ctx, r.setupErr)
	default:
		switch status, err := j.gate(ctx, m); {
		case err == nil:
			j.schedule()
		case m.Kind == jsonrpc.KindRequest:
			j.refuse(ctx, m.Method, err, status)
		default:
			j.dropNotification(ctx, m.Method, err)
		}
	}
}

// schedule readies an admitted job for Run, or runs it now if later frames
// depend on it or none of the user's code is involved.
func (j *Job) schedule() {
	c := &j.call
	c.ctx = j.execution.ctx
	if !c.id.IsZero() {
		c.ctx = j.startObserving(c.ctx, c.Method())
	}
	switch method := c.Method(); {
	case c.initializing:
		j.initialize()
	case method == tables.MethodSubscribe, method == tables.MethodUnsubscribe:
		j.queue()
	case c.route.builtin && c.id.IsZero() && len(c.conn.router.middleware) == 0:
		c.conn.running.finish(j.execution) // onArrival has done all there is to do
		j.settle(Reply{Status: statusAccepted})
	}
}

// acceptResponse never answers, not even a malformed response: two peers could do so for ever.
func (j *Job) acceptResponse(ctx context.Context, m *jsonrpc.Message, malformed error) {
	conn := j.call.conn
	refusal := conn.checkDelivery(j.call.header, false)
	switch {
	case malformed != nil:
		refusal = refusalOf(malformed)
	case refusal == nil && conn.stateless:
		refusal = Errorf(jsonrpc.CodeInvalidRequest, "without a session the server sends no requests, so it takes no response")
	case refusal == nil:
		conn.pending.resolve(m, nil)
		j.settle(Reply{Status: statusAccepted})
		return
	}
	// Not %w for a refusal, whose code is about this response and no answer to the handler's own request.
	err := fmt.Errorf("dispatch: the client's response was refused: %v", refusal)
	if malformed != nil {
		err = fmt.Errorf("dispatch: the client's response is malformed: %w", malformed)
	}
	if !conn.pending.settle(m.ID, outcome{err: err}) && malformed != nil {
		conn.router.report(ctx, err)
	}
	j.drop(ctx, refusal)
}

func (j *Job) settle(reply Reply) { j.reply, j.done = reply, true }

// Run runs the handler and returns the reply.
func (j *Job) Run() Reply {
	switch {
	case j.done:
	case j.members != nil:
		j.runBatch()
	default:
		j.run()
	}
	reply := j.reply
	j.reply.memory = nil // only one Reply may give it back to the pool
	return reply
}

func (j *Job) run() {
	if j.handleOnce != nil {
		j.handleOnce()
	} else {
		j.handle()
	}
	c, ctx, err := &j.call, j.call.ctx, j.err
	cause := context.Cause(ctx)
	wanted := c.conn.running.finish(j.execution)
	c.finish()
	switch {
	case c.id.IsZero():
		if err != nil && err != errPanicked {
			c.conn.router.report(ctx, fmt.Errorf("dispatch: handling %s: %w", peertext.Quote(c.Method()), err))
		}
		j.settle(Reply{Status: statusAccepted})
	case !wanted:
		j.settle(Reply{Status: statusOK})
	case err != nil:
		frame, code := c.conn.router.appendError(ctx, nil, c.Revision(), c.id, err)
		j.settle(Reply{Frame: frame, Status: c.statusOf(code)})
	default:
		j.settle(Reply{Frame: j.frame, Status: statusOK, Initialized: c.initializing, memory: j.memory})
	}
	j.endObserving(wanted, cause)
}

// statusOf returns the HTTP status of an error that arose after the params were read.
func (c *Call) statusOf(code int64) int {
	switch {
	case c.Revision().Era() == eras.Legacy:
	case code == tables.CodeMissingRequiredClientCapability, code == tables.CodeHeaderMismatch, code == tables.CodeUnsupportedProtocolVersion:
		return statusBadRequest
	case code == jsonrpc.CodeMethodNotFound && (c.route.handler == nil || c.route.builtin):
		return statusNotFound
	}
	return statusOK
}

// handle runs all that may call the user's code, and sets the job's outcome.
func (j *Job) handle() {
	c, r, ctx := &j.call, j.call.conn.router, j.call.ctx
	defer r.recoverPanic(ctx, c.Method(), &j.err)
	j.frame, j.err = j.response(ctx)
}

func (j *Job) response(ctx context.Context) (frame []byte, err error) {
	c, r := &j.call, j.call.conn.router
	if err := c.awaitHandshake(ctx); err != nil {
		return nil, err
	}
	if c.id.IsZero() {
		_, err := r.chain(ctx, c, j.params)
		return nil, err
	}
	if err := r.checkParamHeaders(ctx, c, j.params); err != nil {
		return nil, err
	}
	j.reachedHandler = true
	j.result, err = c.resultOf(ctx, j.params)
	if err != nil {
		return nil, err
	}
	if passed, ok := j.result.(*passedResult); ok && passed.call == c {
		j.memory = passed.frame
		return *passed.frame, nil
	}
	j.memory = replyMemory.Get().(*[]byte)
	return c.respond(ctx, *j.memory, j.params, j.result)
}
