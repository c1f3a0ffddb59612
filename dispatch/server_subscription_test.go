package dispatch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// listen returns a feed, and its changes as URIs or else methods.
func listen(t testing.TB, c *dispatch.Client, filter mcptypes.SubscriptionFilter) (*dispatch.Feed, chan string, error) {
	changes := make(chan string, 64)
	feed, err := c.Listen(t.Context(), filter, func(_ context.Context, change string, params codec.Value) {
		if updated, ok := params.(*mcptypes.ResourceUpdatedNotificationParams); ok {
			change = updated.URI
		}
		changes <- change
	})
	return feed, changes, err
}

func watching(uris ...string) mcptypes.SubscriptionFilter {
	return mcptypes.SubscriptionFilter{ResourceSubscriptions: uris}
}

func TestOneChangeReachesBothEras(t *testing.T) {
	r := newPublisher(t, changing())
	spellings := []string{"file:///a b/é", "file:///a%20b/%C3%A9", "file:///%61%20b/%c3%a9"}
	var heard []chan string
	for i, rev := range append(eras.All(), eras.All()...) {
		c, _ := setting{rev, i%2 == 0}.dial(t, r, dispatch.ClientConfig{})
		filter := watching(spellings[i%3])
		filter.ToolsListChanged, filter.PromptsListChanged = new(true), new(true)
		feed, changes, err := listen(t, c, filter)
		if err != nil {
			t.Fatal(err)
		}
		filter.PromptsListChanged = nil // the server has no prompts
		wantEqual(t, asJSON(&feed.Granted), asJSON(&filter))
		heard = append(heard, changes)
	}
	publishUpdate(t, r, "file:///a b%2Fé")
	wantEqual(t, dispatch.Publish(t.Context(), r, tables.PromptListChanged, nil), nil)
	publishUpdate(t, r, "file:///a%20b/é")
	wantEqual(t, dispatch.Publish(t.Context(), r, tables.ToolListChanged, nil), nil)
	for i, changes := range heard {
		wantEqual(t, next(t, changes), spellings[i%3])
		wantEqual(t, next(t, changes), tables.MethodToolListChanged)
	}
	wantError(t, r.Publish(t.Context(), tables.MethodProgress, nil), "no filter selects")
	wantError(t, dispatch.Publish(t.Context(), r, tables.ResourceUpdated, nil), "/params")
}

func TestListenOnTheWire(t *testing.T) {
	r := newPublisher(t, changing())
	s, replies := newScript(t, r, dispatch.ConnOptions{}), make(chan dispatch.Reply)
	go func() {
		replies <- s.serve(request("subscriptions/listen", `"notifications":{"resourceSubscriptions":["a:b"],"other":true},`+modernMeta))
	}()
	const stamp = `"_meta":{"io.modelcontextprotocol/subscriptionId":1}`
	wantEqual(t, next(t, s.sent), notification("notifications/subscriptions/acknowledged", `"notifications":{"resourceSubscriptions":["a:b"]},`+stamp))
	publishUpdate(t, r, "a:b")
	s.conn.Drain()
	wantEqual(t, next(t, s.sent), notification("notifications/resources/updated", `"uri":"a:b",`+stamp))
	wantReply(t, next(t, replies), 200, success(`"resultType":"complete","_meta":{"io.modelcontextprotocol/subscriptionId":1,"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1"}}`))
}

func TestURIRuleCanBeReplaced(t *testing.T) {
	config := changing()
	config.URIKey = strings.ToLower
	everywhere(t, legacy, func(t *testing.T, s setting) {
		r := newPublisher(t, config)
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		_, changes, _ := listen(t, c, watching("a:Mixed"))
		publishUpdate(t, r, "a:MIXED")
		wantEqual(t, next(t, changes), "a:Mixed")
	})
}

func TestURIKey(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///c%3a/x": "file:///c:/x", "a:%2f%3f%23": "a:%2F%3F%23", "a:100%": "a:100%25", "a:100%25": "a:100%25", "a:%zz%4": "a:%25zz%254", "a:%2541": "a:%2541",
	} {
		wantEqual(t, dispatch.URIKey(uri), want)
	}
}

func TestHookSeesEachSubscription(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		r, seen := newPublisher(t, changing()), make(chan *dispatch.Subscription, 4)
		r.OnSubscribe(func(_ context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
			if len(s.Requested.ResourceSubscriptions) == 0 {
				return nil
			}
			if seen <- s; s.Requested.ResourceSubscriptions[0] == "a:secret" {
				return dispatch.Errorf(tables.CodeInvalidParams, "not yours")
			}
			return nil
		})
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		_, _, err := listen(t, c, watching("a:secret"))
		wantCode(t, err, -32602, "not yours")
		next(t, next(t, seen).Context().Done())

		feed, changes, _ := listen(t, c, watching("a:open"))
		sub := next(t, seen)
		for _, uri := range []string{"a:secret", "a:open"} {
			wantEqual(t, dispatch.Notify(t.Context(), sub, tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: uri}), nil)
		}
		wantEqual(t, next(t, changes), "a:open")
		feed.Close()
		wantEqual(t, feed.Wait(), nil)
		next(t, sub.Context().Done())
	})
}

func TestAnExtensionAddsToTheFilter(t *testing.T) {
	everywhere(t, modern, func(t *testing.T, s setting) {
		r := newPublisher(t, changing())
		r.OnSubscribe(func(ctx context.Context, _ *dispatch.Call, s *dispatch.Subscription) error {
			defer s.End()
			s.Granted.Extra.Set("jobs", s.Requested.Extra.Get("jobs"))
			return s.Notify(ctx, "acme/job", new(dispatch.Raw(`{"job":7}`)))
		})
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		var filter mcptypes.SubscriptionFilter
		filter.Extra.Set("jobs", json.RawMessage("[7]"))
		feed, changes, _ := listen(t, c, filter)
		wantEqual(t, asJSON(&feed.Granted), `{"jobs":[7]}`)
		wantEqual(t, next(t, changes), "acme/job")
		wantEqual(t, feed.Wait(), nil)
	})
}

func TestSubscriptionLimits(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		config := changing()
		config.Capabilities.Tools, config.Limits = nil, dispatch.Limits{Streams: 1, URIs: 2}
		r := newPublisher(t, config)
		c, over := s.dial(t, r, dispatch.ClientConfig{})
		_, _, err := listen(t, c, watching("a:1", "a:2", "a:3"))
		wantCode(t, err, -32602, "the limit is 2")
		longest := "a:" + strings.Repeat("x", 8<<10-2)
		_, _, err = listen(t, c, watching(longest+"x"))
		wantCode(t, err, -32602, "the limit is 8192 bytes")
		wantEqual(t, over.count("acknowledged"), 0)
		_, _, err = listen(t, c, watching(longest))
		wantEqual(t, err, nil)

		other, _ := s.dial(t, r, dispatch.ClientConfig{})
		_, _, err = listen(t, other, watching("a:1"))
		wantCode(t, err, -32602, "too many subscribers")
	})
}

func TestDefaultURILimit(t *testing.T) {
	c, _ := setting{rev: modern}.dial(t, newPublisher(t, changing()), dispatch.ClientConfig{})
	uris := numbered(1025)
	_, _, err := listen(t, c, watching(uris...))
	wantCode(t, err, -32602, "the limit is 1024")
	_, _, err = listen(t, c, watching(uris[1:]...))
	wantEqual(t, err, nil)
}

func numbered(n int) (uris []string) {
	for i := range n {
		uris = append(uris, fmt.Sprint("a:", i))
	}
	return uris
}

func TestASubscriberThatNeverReadsBlocksNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, uris := changing(), numbered(8)
		var reported chan error
		config.Wire, reported = collecting()
		config.Limits.Backlog = 4
		r := newPublisher(t, config)
		options := sessionAt(legacy)
		options.Send = func(ctx context.Context, _ []byte) error { <-ctx.Done(); return ctx.Err() }
		stuck, ended := r.NewConn(options), make(chan dispatch.Reply)
		defer stuck.Close()
		for _, uri := range uris {
			stuck.Serve(t.Context(), dispatch.Inbound{Frame: []byte(request("resources/subscribe", `"uri":"`+uri+`"`))})
		}
		go func() {
			frame := request("subscriptions/listen", `"notifications":{"resourceSubscriptions":`+asJSON(uris)+`},`+modernMeta)
			ended <- stuck.Serve(t.Context(), dispatch.Inbound{Frame: []byte(frame)})
		}()
		c, _ := setting{rev: modern}.dial(t, r, dispatch.ClientConfig{})
		_, changes, _ := listen(t, c, watching(uris...))
		synctest.Wait()
		publish := func(uri string) {
			publishUpdate(t, r, uri)
			wantEqual(t, next(t, changes), uri)
		}
		for i := range 40 {
			publish(uris[i%3])
		}
		wantEqual(t, len(reported), 0) // repeats take no room
		for _, uri := range uris {
			publish(uri)
		}
		wantError(t, next(t, reported), "too far behind")
		wantCode(t, must(jsonrpc.Parse(next(t, ended).Frame)).Error, -32603, "too far behind")
	})
}

func TestClosingTheClientEndsItsFeeds(t *testing.T) {
	everywhere(t, legacy, func(t *testing.T, s setting) {
		c, _ := s.dial(t, newPublisher(t, changing()), dispatch.ClientConfig{})
		feed, _, _ := listen(t, c, watching("a:b"))
		c.Close()
		wantEqual(t, errors.Is(feed.Wait(), dispatch.ErrClosed), true)
	})
}
