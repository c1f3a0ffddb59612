// Package tables says, for every method of the Model Context Protocol, who may
// send it in which revision, with which params and which results.
//
// # Rows
//
// A [Table] is total: it has a [Row] for every method, revision and sender, so
// a method that a revision removed is never mistaken for one that was
// forgotten. [Table.Lookup] reports false only for a method or a revision that
// the table has not heard of. A row's [Status] is one of:
//
//   - [NotYet]: no revision so far lets this sender send the method. That
//     includes a sender that never does, such as a server with tools/call.
//   - [Active].
//   - [Deprecated]: it works, and the row says what to move to.
//   - [Removed]: the row says when, why, and what replaces it.
//   - [Outdated]: an extension's method, in a revision that came out after its
//     package was generated. It is not served there until that is generated again.
//
// [Core] is the table of the core protocol. [Table.Era] and [Table.At] narrow a
// table to one era or one revision. No table ever changes, so all are safe for
// concurrent use.
//
// # Params and results
//
// A live row decodes and encodes its method's params and results at its own
// revision, without static types, as a gateway needs. A descriptor such as
// [CallTool] does the same with them. Either way an error is a [*codec.Error]
// whose pointer starts at the frame's root.
//
// A result is chosen by the request's method and the result's tag, never by its
// shape. A descriptor returns the ordinary result as a value and any other
// (input required, a task) as an [*Interim] error.
//
// # Changing a table
//
// [Table.With] returns a new table, or an error and no table. [Keep] revives a
// removed method. A package generated from an extension's schemas returns its
// rows as a [Change]; so can you, with [RowSpec], [ResultSpec] and [Changes].
// [New] builds a table from nothing, for revisions that this module does not know.
//
// # Errors
//
// A table also holds each revision's error codes. Build an error with a
// constant such as [CodeResourceNotFound], and [Table.TranslateError] gives it
// the code that the peer's revision wants.
package tables
