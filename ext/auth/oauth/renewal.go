package oauth

import (
	"cmp"
	"context"
	"strings"
)

// A renewal gets one token for all the requests that wait for it.
type renewal struct {
	need   need
	cancel context.CancelFunc
	done   chan struct{}
	err    error

	// The transport's lock guards these.
	waiters   int
	abandoned bool
}

// renew returns a state with another token than that of used.
func (t *Transport) renew(ctx context.Context, used *state, n need) (*state, error) {
	for {
		t.mu.Lock()
		if s := t.state.Load(); s.Token.AccessToken != used.Token.AccessToken && s.Token.AccessToken != "" {
			t.mu.Unlock()
			return s, nil
		}
		if t.renewal == nil {
			t.renewal = t.startRenewal(ctx, n)
		}
		r := t.renewal
		r.waiters++
		// The outcome of one that was given up, or is for another purpose, is not this request's.
		shared := !r.abandoned && r.need == n
		t.mu.Unlock()

		select {
		case <-ctx.Done():
			t.leave(r)
			return nil, ctx.Err()
		case <-r.done:
		}
		if shared {
			return t.state.Load(), r.err
		}
	}
}

// startRenewal needs the lock. The renewal outlives the request that began it while others wait.
func (t *Transport) startRenewal(ctx context.Context, n need) *renewal {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	r := &renewal{need: n, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer cancel()
		r.err = t.obtain(ctx, n)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.renewal = nil
		close(r.done)
	}()
	return r
}

func (t *Transport) leave(r *renewal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r.waiters--
	if r.waiters == 0 {
		r.abandoned = true
		r.cancel()
	}
}

// obtain gets a token in the cheapest way that can meet the need.
func (t *Transport) obtain(ctx context.Context, n need) error {
	s := *t.state.Load()
	if !t.unsaved {
		// Another process may have spent the refresh token, and stored the next.
		stored, err := t.load(ctx, &s)
		if err != nil {
			return err
		}
		isNewer := stored.Token.AccessToken != s.Token.AccessToken && stored.Token.Valid()
		s = *stored
		if isNewer {
			t.state.Store(new(s))
			return nil
		}
	}
	if n.reason == expiring {
		return t.refresh(ctx, &s)
	}
	// The server may have moved to another authorization server, so ask each time.
	resource, server, err := t.discover(ctx, n.metadataURL, cmp.Or(t.config.Credentials.Issuer, s.Issuer))
	if err != nil {
		return err
	}
	if s.Issuer != server.Issuer || s.Resource != resource.Resource {
		s = state{Issuer: server.Issuer, Resource: resource.Resource, Client: s.Client}
	}
	s.TokenEndpoint = server.GetTokenEndpoint()
	if n.reason == refused && s.Token.RefreshToken != "" {
		// If the authorization server is only down, the refresh token is kept for later.
		if err := t.refresh(ctx, &s); err == nil || s.Token.RefreshToken != "" {
			return err
		}
	}
	scopes := union(t.config.Scopes, strings.Fields(n.scope))
	if len(scopes) == 0 {
		scopes = resource.ScopesSupported
	}
	return t.grant(ctx, &s, server, union(s.Scopes, scopes))
}
