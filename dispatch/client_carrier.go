package dispatch

import (
	"context"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A Carrier moves a [Client]'s frames to a server and back. It knows nothing
// of the protocol beyond its own framing.
//
// The client also uses these methods, if the carrier has them. A wrapper must pass them on.
//
//	// Restart starts the server anew. Start is then called again.
//	Restart(ctx context.Context) error
//	// ReopenStream asks again for the stream whose loss went to fail.
//	ReopenStream(ctx context.Context)
type Carrier interface {
	// Start is called once, before any Send, and must not block. The carrier
	// passes receive each frame that does not arrive on a request's own stream,
	// in order, and calls fail if no more can come. Neither keeps the frame.
	// An error that wraps [ErrSessionLost] ends only the session and its feeds,
	// and one that wraps [ErrStreamBroken] only the feeds.
	Start(receive func(frame []byte), fail func(error))
	// Send sends a frame, and is called concurrently. It should return once ctx
	// is done. On a pipe it returns when the frame is written. Over HTTP it
	// passes the response's frames to out.Receive, an error status's JSON-RPC
	// body included, until that reports true or the stream ends. The error for
	// such a status has a method HTTPStatus() int, and that for a connection
	// which failed on the way wraps [ErrStreamBroken].
	Send(ctx context.Context, out Outbound) error
	// HTTP reports that every request has headers and a stream of its own.
	HTTP() bool
	// Close releases the carrier.
	Close() error
}

// An Outbound is one frame for a [Carrier] to send.
type Outbound struct {
	Frame    []byte
	Revision eras.Revision
	// Method is empty for a response, and ID is zero for a notification.
	Method string
	ID     jsonrpc.ID
	// Header holds the MCP headers that mirror the frame, for an HTTP carrier
	// to keep. The session id is the carrier's own business.
	Header map[string][]string
	// Receive takes a frame from the request's own stream, which it does not
	// keep, and reports whether the request has its response. It is nil unless
	// the frame is a request.
	Receive func(frame []byte) (answered bool)
	// AfterGap comes with notifications/initialized, and may be nil. A carrier that
	// reconnects the session's own stream calls it whenever that is open again and
	// frames may have been lost meanwhile. It does not block.
	AfterGap func()
}
