// Package mcpredis lets the replicas of an MCP server share their tasks and their
// change notifications through Redis or Valkey.
//
// Give a [Store] to tasks.NewRunner, and a [Bus] to the router's JoinBus. Both take
// a client of github.com/redis/go-redis. Set its ContextTimeoutEnabled, or a server
// that has gone silent holds up each request for all of the client's own timeouts.
package mcpredis
