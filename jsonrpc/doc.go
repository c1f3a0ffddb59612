// Package jsonrpc reads and writes the JSON-RPC 2.0 frames of the Model Context
// Protocol. It knows envelopes only: params and results stay JSON text, for
// package tables to decode.
//
// It holds frames to MCP's rules, which are narrower than JSON-RPC's: an id is
// a string or an integer, params and results are objects, and only an error
// response may have a null id or none. Whether a revision allows batches is
// left to the caller, who asks [IsBatch] and then calls [Parse] or [ParseBatch].
//
// Faults are [*codec.Error] values. [Refusal] turns one into the error to send back.
//
// [AppendRequest], [AppendNotification] and [AppendResult] write a frame
// straight from a generated type, in one pass and without allocating.
// [Message.Append] writes one from JSON text. A frame is always one line.
package jsonrpc
