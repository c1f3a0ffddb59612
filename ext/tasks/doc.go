// Package tasks is the extension io.modelcontextprotocol/tasks, in which a
// server answers tools/call with a handle and the client asks later how the
// work went.
//
// It is not the feature of the same name in revision 2025-11-25, whose types
// are in package mcptypes. One table serves both:
//
//	table, err := tables.Core().With(tasks.Rows())
//
// # Serving
//
// [NewTask] makes a [DetailedTask]. Store it, and return its
// [DetailedTask.Interim] from the handler of tools/call. Its other methods move
// it through its statuses and refuse what the extension forbids. Serve [Get],
// [Update] and [Cancel] from the store, and use [Watch] to push changes. Where
// tasks are kept, and who may see them, is the server's own business.
//
// # Calling
//
// Declare [Extension] in the client's capabilities. [CallTool] then returns a
// tool's result whether or not it became a task. [Wait] takes up a task by its
// id, and [Poll] shows each state on the way.
package tasks
