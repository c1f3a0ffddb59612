package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

var errNotServed = errors.New("the handler did not run, or its result was refused")

func emptyRouter(called *bool) *dispatch.Router {
	r := dispatch.NewRouter(tables.Core(), dispatch.Config{Info: mcptypes.Implementation{Name: "bench", Version: "1"}})
	dispatch.Handle(r, tables.CallTool, func(context.Context, *dispatch.Call, *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		*called = true
		return new(mcptypes.CallToolResult), nil
	})
	return r
}

// serveOurs goes from the request's frame to the response's.
func serveOurs(frame []byte) func() error {
	var called bool
	conn := emptyRouter(&called).NewConn(dispatch.ConnOptions{})
	return func() error {
		called = false
		reply := conn.Serve(context.Background(), dispatch.Inbound{Frame: frame})
		if !called || reply.Status != 200 {
			return fmt.Errorf("%w: %s", errNotServed, reply.Frame)
		}
		reply.Release()
		return nil
	}
}

// serveMCPGo stops at the response's value, which its transports go on to encode.
func serveMCPGo(frame []byte) func() error {
	var called bool
	s := server.NewMCPServer("bench", "1")
	s.AddTool(mcp.NewTool("forecast"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		called = true
		return new(mcp.CallToolResult), nil
	})
	return func() error {
		called = false
		reply := s.HandleMessage(context.Background(), frame)
		if _, ok := reply.(mcp.JSONRPCResponse); !ok || !called {
			return fmt.Errorf("%w: %+v", errNotServed, reply)
		}
		return nil
	}
}

func serving(b *bench) (print func(io.Writer)) {
	frame, router := request(tagsFirst), emptyRouter(new(bool))
	call := b.add("tools/call through dispatch", serveOurs(frame))
	peer := b.add("tools/call through mcp-go's HandleMessage", serveMCPGo(frame))
	lookup := b.add("table lookup", func() error {
		if row, _ := tables.Core().Lookup(tables.MethodCallTool, revision, tables.Client); !row.Live() {
			return errors.New("no live row")
		}
		return nil
	})
	newConn := b.add("NewConn and Close", func() error {
		router.NewConn(dispatch.ConnOptions{}).Close()
		return nil
	})
	return func(out io.Writer) {
		var rows [][]string
		for _, t := range []*trial{call, peer, lookup, newConn} {
			rows = append(rows, []string{t.name, t.micros(), fmt.Sprintf("%.0f", t.allocs), ""})
		}
		rows[0][3] = fmt.Sprintf("%.1fx", peer.median()/call.median())
		printTable(out, []string{"serving", "µs", "allocations", "speed-up"}, rows)
	}
}
