package soak

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A user keeps one client calling and listening.
type user struct {
	t      *testing.T
	name   string
	client *dispatch.Client
	feed   *dispatch.Feed

	served, failed, changes, resubscribed atomic.Int64
}

func newUser(t *testing.T, name, url string) *user {
	carrier, err := streamable.NewCarrier(url, streamable.CarrierOptions{})
	if err != nil {
		t.Fatal(err)
	}
	u := &user{t: t, name: name}
	u.client = dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
		Info: mcptypes.Implementation{Name: name, Version: "1"},
		Wire: dispatch.WireConfig{OnError: u.onError},
	})
	dispatch.Answer(u.client, tables.Elicit, func(_ context.Context, p mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		text := p.(*mcptypes.ElicitRequestFormParams).Message
		if !strings.Contains(text, name) {
			t.Errorf("%s was asked about %s", name, text)
		}
		return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionAccept, Content: map[string]mcptypes.ElicitValue{"text": mcptypes.StringElicitValue(text)}}, nil
	})
	u.feed, err = u.client.Listen(context.Background(), mcptypes.SubscriptionFilter{ResourceSubscriptions: []string{watchedURI}},
		func(context.Context, string, codec.Value) { u.changes.Add(1) },
		dispatch.WithResubscribe(func(context.Context, mcptypes.SubscriptionFilter) { u.resubscribed.Add(1) }))
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// onError lets through only what an outage explains.
func (u *user) onError(_ context.Context, err error) {
	if text := err.Error(); !strings.HasPrefix(text, "dispatch: subscribing again") && !strings.HasPrefix(text, "dispatch: answering") {
		u.t.Errorf("%s: %v", u.name, err)
	}
}

// keepCalling makes requests whose answers no other request has.
func (u *user) keepCalling(stop context.Context, caller int, pause *sync.RWMutex) {
	for n := 0; stop.Err() == nil; n++ {
		want := fmt.Sprintf("%s:%s/%d/%d", []string{"call", "ask", "read"}[(n+caller)%3], u.name, caller, n)
		pause.RLock()
		got, err := u.call(want)
		pause.RUnlock()
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			u.t.Errorf("%s hung: %v", want, err)
		case err != nil:
			u.failed.Add(1)
		case got != want:
			u.t.Errorf("%s got the reply to %s", want, got)
		default:
			u.served.Add(1)
		}
		time.Sleep(rand.N(200 * time.Millisecond))
	}
}

func (u *user) call(text string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), wiretest.Patience)
	defer cancel()
	if strings.HasPrefix(text, "read") {
		result, err := dispatch.Do(ctx, u.client, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: text})
		if err != nil {
			return "", err
		}
		return result.Contents[0].(*mcptypes.TextResourceContents).Text, nil
	}
	result, err := dispatch.Do(ctx, u.client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: text}, dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) {
		if p.GetMessage() != text {
			u.t.Errorf("%s got the progress of %s", text, p.GetMessage())
		}
	}))
	if err != nil {
		return "", err
	}
	return result.Content[0].(*mcptypes.TextContent).Text, nil
}

func (u *user) close() {
	u.feed.Close()
	if err := u.feed.Wait(); err != nil {
		u.t.Errorf("%s: the feed had ended with %v", u.name, err)
	}
	u.client.Close() // which fails if its DELETE meets a connection that was dropped
}
