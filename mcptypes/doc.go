// Package mcptypes has one Go type for each shape that MCP puts on the wire,
// with all revisions merged. Package codec reads and writes them at a revision.
//
// The types follow the schemas by fixed rules:
//
//   - A member that every revision requires is a plain value. A nil slice or
//     map is written as [] or {}.
//   - Any other member is a pointer, or a slice, map or interface that may be
//     nil. Its getter is safe on a nil receiver and knows the protocol's default.
//   - A required constant, such as a content block's "type", has no field.
//   - A union of objects is an interface over its arms' pointers.
//   - Open JSON, such as a tool's arguments and schemas, is a json.RawMessage,
//     so digits and member order survive.
//   - Members that no revision defines are in each struct's Extra.
//
// Encoding fails rather than lose what a revision cannot carry. [Downgrade] is
// the explicit lossy step.
//
// The methods and functions with Wire in their names are for generated code.
package mcptypes
