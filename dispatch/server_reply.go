package dispatch

import "sync"

// A Reply is the outcome of an [Inbound].
type Reply struct {
	// Frame is the response. It is nil for a notification, a response, and a
	// request that was cancelled.
	Frame []byte
	// ErrorBody says why a notification or a response got the Status 400. It is a
	// JSON-RPC error for the body of the HTTP response, and no frame to send.
	ErrorBody []byte
	// Status is the HTTP status: 202 for an accepted notification or response,
	// and else 200, 400 or 404.
	Status int
	// Initialized reports that the frame was an initialize that succeeded, so
	// the Conn now has a [Session].
	Initialized bool

	memory *[]byte // from replyMemory, if Frame holds a result
}

// Allocating a large frame costs several times as much as writing it.
var replyMemory = sync.Pool{New: func() any { return new(make([]byte, 0, smallFrame)) }}

// largestReused keeps one huge result from holding its memory.
const largestReused = 4 << 20

// Release lets a later reply use the memory of Frame, which becomes nil. It is
// optional. Nothing may use the frame afterwards, not even a copy of the Reply.
func (r *Reply) Release() {
	if r.memory != nil && cap(r.Frame) <= largestReused {
		*r.memory = r.Frame[:0]
		replyMemory.Put(r.memory)
	}
	r.Frame, r.memory = nil, nil
}
