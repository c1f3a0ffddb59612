package wiretest

import (
	"context"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// Dial returns a client of a router in the same process. Frames travel as over
// HTTP, and a handler sees the values of its caller's context.
func Dial(router *dispatch.Router, revisions ...eras.Revision) *dispatch.Client {
	config := dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "test", Version: "1"}, Revisions: revisions}
	return dispatch.NewClient(nil, &loopback{router: router}, config)
}

// AtEachRevision runs a subtest with a client of each revision.
func AtEachRevision(t *testing.T, router *dispatch.Router, test func(t *testing.T, rev eras.Revision, c *dispatch.Client)) {
	for _, rev := range eras.All() {
		t.Run(string(rev), func(t *testing.T) {
			c := Dial(router, rev)
			defer c.Close()
			test(t, rev, c)
		})
	}
}

type loopback struct {
	router *dispatch.Router
	conn   *dispatch.Conn
}

func (l *loopback) Start(receive func([]byte), _ func(error)) {
	l.conn = l.router.NewConn(dispatch.ConnOptions{Send: func(_ context.Context, frame []byte) error { receive(frame); return nil }})
}

func (l *loopback) Send(ctx context.Context, out dispatch.Outbound) error {
	send := func(_ context.Context, frame []byte) error { out.Receive(frame); return nil }
	if reply := l.conn.Serve(ctx, dispatch.Inbound{Frame: out.Frame, Header: out.Header, Send: send}); reply.Frame != nil {
		out.Receive(reply.Frame)
	}
	return nil
}

func (*loopback) HTTP() bool { return true }

func (l *loopback) Close() error {
	if l.conn != nil {
		l.conn.Close()
	}
	return nil
}
