package interop

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/auth/oauth"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/sse"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

var ours = implementation{
	name: "mcpwire",
	serveStdio: func() error {
		return stdio.Serve(context.Background(), wiretest.NewServer(dispatch.Config{}).Router, stdio.Options{})
	},
	handler: func(eras.Revision) (http.Handler, error) {
		return streamable.NewHandler(wiretest.NewServer(dispatch.Config{}).Router, streamable.Options{})
	},
	sseHandler: func() (http.Handler, error) {
		return sse.NewHandler(wiretest.NewServer(dispatch.Config{}).Router, sse.Options{})
	},
	connect: connectOurs,
}

type ourClient struct {
	client *dispatch.Client
	server dispatch.Server
	seen   *sightings
}

func carrierTo(to endpoint) (dispatch.Carrier, error) {
	if to.cmd != nil {
		return stdio.Start(to.cmd, stdio.CarrierOptions{})
	}
	var opts streamable.CarrierOptions
	if to.oauth {
		transport, err := oauth.NewTransport(to.url, oauth.Config{Authorize: authtest.Browse, RedirectURL: redirectURL})
		if err != nil {
			return nil, err
		}
		opts.Client = &http.Client{Transport: transport}
	}
	if to.sse {
		return sse.NewFallbackCarrier(to.url, opts)
	}
	return streamable.NewCarrier(to.url, opts)
}

func connectOurs(ctx context.Context, t *testing.T, to endpoint, rev eras.Revision, seen *sightings) (client, error) {
	carrier, err := carrierTo(to)
	if err != nil {
		return nil, err
	}
	c := &ourClient{client: wiretest.NewClient(t, carrier, rev), seen: seen}
	// Progress that a server sends after the result belongs to no request.
	dispatch.Observe(c.client, tables.Progress, func(context.Context, *mcptypes.ProgressNotificationParams) { seen.progress.Add(1) })
	if c.server, err = c.client.Connect(ctx); err != nil {
		return nil, err
	}
	_, err = c.client.Listen(ctx, mcptypes.SubscriptionFilter{ToolsListChanged: new(true)}, func(context.Context, string, codec.Value) { seen.changes.Add(1) })
	return c, err
}

func (c *ourClient) revision() string { return string(c.server.Revision) }
func (c *ourClient) close() error     { return c.client.Close() }

func (c *ourClient) tools(ctx context.Context) (names []string, err error) {
	result, err := dispatch.Do(ctx, c.client, tables.ListTools, nil)
	if err != nil {
		return nil, err
	}
	for _, tool := range result.Tools {
		names = append(names, tool.Name)
	}
	return names, nil
}

func (c *ourClient) call(ctx context.Context, tool, text string) (string, error) {
	arguments, err := json.Marshal(map[string]string{"text": text})
	if err != nil {
		return "", err
	}
	result, err := dispatch.Do(ctx, c.client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: tool, Arguments: arguments},
		dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) { c.seen.progress.Add(1) }))
	if err != nil {
		return "", err
	}
	return result.Content[0].(*mcptypes.TextContent).Text, nil
}

func TestOurClientFindsTheEra(t *testing.T) {
	for _, c := range []struct {
		to   endpoint
		want eras.Revision
	}{
		{overStdio(t, goSDK, ""), eras.Latest()},
		{overStdio(t, mcpGo, ""), eras.Latest()},
		{overHTTP(t, goSDK, eras.Latest()), eras.Latest()},
		{overHTTP(t, goSDK, eras.V20251125), eras.V20251125},
		{overHTTP(t, mcpGo, ""), eras.Latest()},
	} {
		carrier, err := carrierTo(c.to)
		if err != nil {
			t.Fatal(err)
		}
		client := wiretest.NewClient(t, carrier)
		if server, err := client.Connect(wiretest.Context(t)); err != nil || server.Revision != c.want {
			t.Errorf("%v: got %s, %v; want %s", c.to, server.Revision, err, c.want)
		}
	}
}
