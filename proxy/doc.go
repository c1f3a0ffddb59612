// Package proxy serves every revision of the protocol, exactly, in front of a
// server that speaks any of them, exactly or not.
//
// The server is a [Command], a [URL], or in this process a [Handler] or a
// function on a pair of [Streams]. Each message is read at its sender's revision
// and written at its receiver's. What the receiver lacks is downgraded, common
// faults are mended, and the log says so once for each.
//
// A legacy client's session has a connection to the server of its own. Modern
// clients share connections, but only with clients of the same user, and never
// in a way that lets one be shown a question or log that was meant for another.
package proxy
