// Package dispatchtest calls a [dispatch.Router] in the same process, to test a
// server with no pipe, port or child process.
package dispatchtest

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/dispatch"
)

// NewClient returns a client of the router, which the caller must close. Set the
// config's Revisions to test an older peer. Its Info may be left out.
//
// Every message is encoded, checked and decoded as it is over HTTP. A handler sees
// the values of its caller's context, as it would those that middleware adds. A
// request that is cancelled waits for its handler to return.
func NewClient(r *dispatch.Router, config dispatch.ClientConfig) *dispatch.Client {
	config.Info.Name = cmp.Or(config.Info.Name, "dispatchtest")
	config.Info.Version = cmp.Or(config.Info.Version, "1")
	c := new(carrier)
	c.conn = r.NewConn(dispatch.ConnOptions{Send: func(_ context.Context, frame []byte) error {
		c.receive(frame)
		return nil
	}})
	return dispatch.NewClient(r.Table(), c, config)
}

type carrier struct {
	conn    *dispatch.Conn
	receive func(frame []byte)
}

func (c *carrier) Start(receive func([]byte), _ func(error)) { c.receive = receive }

func (c *carrier) Send(ctx context.Context, out dispatch.Outbound) error {
	send := func(_ context.Context, frame []byte) error {
		out.Receive(frame)
		return nil
	}
	reply := c.conn.Serve(ctx, dispatch.Inbound{Frame: out.Frame, Header: out.Header, Send: send})
	if err := ctx.Err(); err != nil {
		return err // over a network, the reply would not have arrived
	}
	switch {
	case reply.Frame != nil && out.Receive != nil:
		out.Receive(reply.Frame)
	case reply.Frame != nil, reply.ErrorBody != nil: // at most one is set
		return fmt.Errorf("dispatchtest: the router refused a frame: %s%s", reply.Frame, reply.ErrorBody)
	}
	return nil
}

func (*carrier) HTTP() bool { return true }

func (c *carrier) Close() error {
	c.conn.Close()
	return nil
}
