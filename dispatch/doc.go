// Package dispatch serves and calls the Model Context Protocol in both of its
// eras. It does no I/O: transports bring it frames and carry its own away.
//
// # Serving
//
// A [Router] is built once, with a typed handler for each method ([Handle]). A
// [Conn] serves one peer with it. The router finds each request's revision,
// checks it against the table, and writes the handler's result as that
// revision wants it, so a handler is written once. That holds for asking the
// client too ([Ask]), for progress and logs ([Call]), and for change
// notifications ([Publish]).
//
// # Calling
//
// A [Client] finds out its server's era over a [Carrier]. [Do] sends a typed
// request, [Pages] walks a list and [Client.Listen] follows changes. [Answer]
// handles what the server asks in return, whichever way its era asks.
//
// # Forwarding
//
// A proxy is a Router whose hooks are a Client's methods: [Client.Relay],
// [Client.RelayDescription] and [Client.RelaySubscription]. For a gateway that
// needs more, each typed function has a method without static types beside it:
// [Router.Fallback], [Client.Request], [Client.Fallback]. Methods that the
// table does not know travel as [Raw], and [Forward] passes on another server's
// error.
package dispatch
