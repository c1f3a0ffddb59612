package requestlog_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/requestlog"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func ExampleNewHook() {
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTimes}))
	r := dispatch.NewRouter(nil, dispatch.Config{
		Info: mcptypes.Implementation{Name: "notes", Version: "1"},
		Wire: dispatch.WireConfig{Hooks: []dispatch.RequestHook{requestlog.NewHook(logger)}},
	})
	dispatch.Handle(r, tables.CallTool, func(context.Context, *dispatch.Call, *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
		return nil, errors.New("the disk is full")
	})

	conn := r.NewConn(dispatch.ConnOptions{Session: &dispatch.Session{Revision: eras.V20251125}})
	defer conn.Close()
	for _, frame := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"ping"}`,
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"save"}}`,
		`{"jsonrpc":"2.0","id":"x","method":"acme/sync"}`,
	} {
		conn.Serve(context.Background(), dispatch.Inbound{Frame: []byte(frame)})
	}
	// Output:
	// level=INFO msg="request served" method=ping revision=2025-11-25 id=1 outcome=ok
	// level=ERROR msg="request served" method=tools/call revision=2025-11-25 id=2 name=save outcome=error code=-32603 error="the disk is full"
	// level=WARN msg="request served" method=acme/sync revision=2025-11-25 id=x outcome=refused code=-32601 error="method \"acme/sync\" is not served (code -32601)"
}

// withoutTimes drops what differs from run to run.
func withoutTimes(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey || a.Key == "duration" {
		return slog.Attr{}
	}
	return a
}

func TestARecordIsOneShortLine(t *testing.T) {
	var out strings.Builder
	long := strings.Repeat("line\n", 100_000)
	requestlog.NewHook(slog.New(slog.NewTextHandler(&out, nil))).Done(t.Context(), &dispatch.RequestInfo{
		Outgoing: true, Method: long, Name: long, Outcome: dispatch.OutcomeError, Err: errors.New(long), Duration: 1500,
	})
	got := out.String()
	if len(got) > 5000 || strings.Count(got, "\n") != 1 || !strings.Contains(got, `level=ERROR msg="request sent"`) || !strings.Contains(got, "duration=1.5µs") {
		t.Errorf("got %d bytes: %.200s", len(got), got)
	}
}
