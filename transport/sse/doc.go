// Package sse carries the Model Context Protocol over HTTP+SSE, the HTTP
// transport of revision 2024-11-05. It is deprecated in favour of package
// streamable, but many servers and hosts have no other.
//
// A client opens an event stream with GET. The first event names a URL to which
// it posts its frames, and all that the server says comes on the stream. The
// session ends with the stream.
//
// A [Handler] serves a [dispatch.Router], and a [Carrier] takes a
// [dispatch.Client]'s frames to such a server. For a URL that may be of either
// transport, use a [FallbackCarrier].
package sse
