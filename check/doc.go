// Package check says what is wrong in a recorded MCP conversation.
//
// It works out the revision, pairs each response with its request, holds every
// frame to its revision's schema and method table, and applies the rules that
// span frames or that no schema states. [Rules] lists them all.
//
// [Read] checks a transcript or log in any common form, as a stream. A [Conversation]
// takes frames one at a time from a program that has them in hand, and may know
// who sent each. A [Log] does so for many conversations, with their HTTP statuses
// and headers. Package checktest fails a Go test for each finding.
//
// A fault is reported each time it occurs. What is legal but suspect, such as a
// member of another revision, is reported where it first occurs.
package check
