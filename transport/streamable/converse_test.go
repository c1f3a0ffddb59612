package streamable

import (
	"errors"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
)

func TestEveryRevisionOnOneEndpoint(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		t.Run(protocol, func(t *testing.T) {
			s := unstartedSite(t, dispatch.Config{}, Options{})
			s.http.EnableHTTP2 = protocol == "HTTP/2.0"
			s.http.StartTLS()
			if got := s.open("PUT", "").Proto; got != protocol {
				t.Fatalf("the server speaks %s", got)
			}
			for _, rev := range eras.All() {
				client := wiretest.NewClient(t, carrierTo(t, s.http.URL, CarrierOptions{Client: s.http.Client()}), rev)
				if err := wiretest.Converse(wiretest.Context(t), client, rev); err != nil {
					t.Errorf("%s: %v", rev, err)
				}
				s.awaitHanging(0)
				must(t, client.Close())
				s.awaitSessions(0, 0)
			}
		})
	}
}

func TestClientFindsTheEra(t *testing.T) {
	for _, rev := range eras.All() {
		s := newSite(t, dispatch.Config{Revisions: []eras.Revision{rev}}, Options{})
		if err := wiretest.Converse(wiretest.Context(t), s.dial(), rev); err != nil {
			t.Errorf("%s: %v", rev, err)
		}
	}
}

func TestLegacyWithoutSessions(t *testing.T) {
	s, ctx := newSite(t, dispatch.Config{}, Options{Stateless: true}), wiretest.Context(t)
	for _, rev := range eras.Legacy.Revisions() {
		client := s.dial(rev)
		must(t, errors.Join(wiretest.Count(ctx, client), wiretest.Cancel(ctx, client)))
		s.awaitHanging(0)
		s.awaitSessions(0, 0)
	}
}

func TestLargeFrames(t *testing.T) {
	s, text := newSite(t, dispatch.Config{}, Options{}), strings.Repeat("0123456789", 100_000)
	must(t, wiretest.Call(wiretest.Context(t), s.dial(), "echo", text, text))
}
