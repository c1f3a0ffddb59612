// Package stdio carries the Model Context Protocol over a pair of byte streams,
// one frame a line. It does not link net/http.
//
// [Serve] serves a [dispatch.Router] on standard input and output, or on any
// reader and writer. [Start] runs a server as a child process, and returns the
// [Carrier] through which a [dispatch.Client] calls it. [NewCarrier] does the
// same for a stream that is already open, such as a Unix socket.
//
// Both sides skip blank lines, a byte order mark and a carriage return before
// the newline. A line that is not a frame, or is over the limit, fails alone:
// the next one is read as usual.
package stdio
