// Package tasks is the extension io.modelcontextprotocol/tasks, in which a
// server answers tools/call with a handle and the client asks later how the
// work went.
//
// It is not the feature of the same name in revision 2025-11-25, whose types
// are in package mcptypes. One table serves both, and so does a [Runner]:
//
//	table, err := tables.Core().With(tasks.Rows())
//
// # Serving
//
// A [Runner] does tools' work as tasks, which it keeps in a [Store]. Give it to
// the AsTask option of a tool from package toolset, or call [Runner.Start] in a
// handler of your own.
//
// For work that runs elsewhere, such as in a job queue, keep the tasks yourself.
// [NewTask] makes a [DetailedTask]. Store it, and return its
// [DetailedTask.Interim] from the handler of tools/call. Its other methods move
// it through its statuses and refuse what the extension forbids. Serve [Get],
// [Update] and [Cancel] from what you stored, and use [Watch] to push changes.
//
// # Calling
//
// Declare [Extension] in the client's capabilities. [CallTool] then returns a
// tool's result whether or not it became a task. [Wait] takes up a task by its
// id, and [Poll] shows each state on the way.
package tasks
