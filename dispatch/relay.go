package dispatch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// relayTimeout bounds how long a peer that does not read holds up the server's connection.
const relayTimeout = 5 * time.Second

// Relay passes a call on to the client's server, and returns the answer as the
// router's own. It is the [Handler] of a proxy, for [Router.Fallback].
//
// Progress, cancellation and a modern server's need for input reach a peer of
// either era. The server's logs and a legacy server's requests do not, since a
// pipe does not say which call they belong to: they go to c's own handlers.
func (c *Client) Relay(ctx context.Context, call *Call, params codec.Value) (codec.Value, error) {
	if call.ID().IsZero() {
		return nil, c.Notify(ctx, call.Method(), params)
	}
	declared, err := call.usableCapabilities()
	if err != nil {
		return nil, err
	}
	opts := []RequestOption{WithoutAnswering(), WithCapabilities(declared)}
	if !call.Meta().GetProgressToken().IsZero() {
		opts = append(opts, WithProgress(func(p *mcptypes.ProgressNotificationParams) {
			c.relayNotification(ctx, call, tables.MethodProgress, p)
		}))
	}
	result, err := c.Request(ctx, call.Method(), params, opts...)
	if err == nil && call.Revision().Era() == eras.Legacy && c.revision().Era() == eras.Modern {
		// Left to the encoder, removing serverInfo would leave an empty _meta behind.
		return withMeta(result, func(meta *mcptypes.ResultMetaObject) { meta.ServerInfo = nil })
	}
	return result, Forward(err)
}

// RelayDescription describes the client's server as the router's own, for
// [Config.Describe]. It leaves logging as Config has it, for [Client.Relay]
// passes on no logs.
func (c *Client) RelayDescription(ctx context.Context, _ *Call, d *Description) error {
	server, err := c.Connect(ctx)
	if err != nil {
		return err
	}
	promised, err := partAt(server.Revision, &server.Capabilities)
	if err != nil {
		return err
	}
	if server.Revision == eras.V20241105 { // it has the method, but no way to say so
		promised.Completions = json.RawMessage("{}")
	}
	promised.Logging = d.Capabilities.Logging
	*d = server.Description
	d.Capabilities = *promised
	return nil
}

// RelaySubscription backs a subscription with one to the client's server, and
// ends either with the other. It is for [Router.OnSubscribe].
func (c *Client) RelaySubscription(ctx context.Context, call *Call, s *Subscription) error {
	declared, err := call.usableCapabilities()
	if err != nil {
		return err
	}
	filter := s.Granted
	filter.Extra = s.Requested.Extra
	keep := context.AfterFunc(ctx, s.End) // the peer may give up before the server agrees
	defer keep()
	feed, err := c.Listen(s.Context(), filter, func(ctx context.Context, method string, params codec.Value) {
		c.relayNotification(ctx, s, method, params)
	}, WithCapabilities(declared))
	if err != nil {
		return Forward(err)
	}
	s.Granted = feed.Granted
	go func() {
		defer s.End()
		if err := feed.Wait(); err != nil && s.Context().Err() == nil && c.ctx.Err() == nil {
			c.report(s.Context(), fmt.Errorf("dispatch: a relayed subscription ended: %w", err))
		}
	}()
	return nil
}

func (c *Client) relayNotification(ctx context.Context, to Notifier, method string, params codec.Value) {
	ctx, cancel := context.WithTimeout(ctx, relayTimeout)
	defer cancel()
	if err := to.Notify(ctx, method, params); err != nil && !errors.Is(err, ErrClosed) {
		c.report(ctx, fmt.Errorf("dispatch: relaying %s: %w", peertext.Quote(method), err))
	}
}

// Forward marks the error or interim result that another server sent as meant
// for this one's peer. It returns any other error as it is, and so too one about
// the headers or revision of the hop to that server, which the peer cannot mend.
func Forward(err error) error {
	if interim, ok := errors.AsType[*tables.Interim](err); ok && interim != nil {
		return interim.Forward()
	}
	rpc, _ := errors.AsType[*jsonrpc.Error](err)
	if rpc == nil || rpc.Code == tables.CodeHeaderMismatch || rpc.Code == tables.CodeUnsupportedProtocolVersion {
		return err
	}
	return rpc.Forward()
}

func (c *Call) usableCapabilities() (*mcptypes.ClientCapabilities, error) {
	return partAt(c.Revision(), cmp.Or(c.ClientCapabilities(), new(mcptypes.ClientCapabilities)))
}

// partAt copies the part of a value that a revision has. Peers often declare
// what only a later revision could deliver.
func partAt[T any, P interface {
	*T
	codec.Value
}](rev eras.Revision, v P) (P, error) {
	text, err := codec.Marshal(rev, v)
	if err != nil {
		return nil, err
	}
	part := P(new(T))
	return part, codec.Unmarshal(rev, text, part)
}
