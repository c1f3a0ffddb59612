// Package interop has only tests. They hold a conversation between mcpwire and
// each of go-sdk and mcp-go: in both directions, over stdio and Streamable
// HTTP, at every revision. Each server has the tools of wiretest.Server.
package interop
