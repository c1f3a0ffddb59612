// Package auth holds the documents of MCP authorization, and the checks that
// revision 2026-07-28 demands of those who use them.
//
// The documents belong to no revision, so use encoding/json. Reading or writing
// one checks it against its schema, and fails with a *codec.Error that names
// the member. Names match by exact case, an optional member that is null counts
// as absent, and members that are not known stay in Extra.
//
// The checks are pure functions, and each failure wraps one of this package's
// errors. Package oauth has a client's flows, and package bearer a server's
// middleware.
package auth
