// Package wrapped tests servers of go-sdk and mcp-go, with and without package proxy around them.
package wrapped
