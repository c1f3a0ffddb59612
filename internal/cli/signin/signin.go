// Package signin is the flag -oauth of the commands that call a URL.
package signin

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/ext/auth/oauth"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/sse"
)

// SecretVariable names the environment variable with the secret of -oauth-client, which others could read in a flag.
const SecretVariable = "MCPWIRE_OAUTH_SECRET"

// How long the server may take to answer, and the user to sign in.
const serverTimeout, userTimeout = time.Minute, 10 * time.Minute

// Flags are -oauth and those that adjust it.
type Flags struct {
	Enabled  bool
	clientID string
	port     int
	private  bool
}

// Add defines the flags.
func (f *Flags) Add(flags *flag.FlagSet) {
	flags.BoolVar(&f.Enabled, "oauth", false, "sign in with a browser if the server asks")
	flags.StringVar(&f.clientID, "oauth-client", "", "sign in as the client `ID`, whose secret, if any, is in $"+SecretVariable)
	flags.IntVar(&f.port, "oauth-port", 0, "have the browser return to the port `N` of 127.0.0.1 (default any)")
	flags.BoolVar(&f.private, "oauth-private", false, "let the authorization server have a private address")
}

// Check returns what is wrong with the flags, given the server's URL, or "" for a command, and its headers.
func (f *Flags) Check(endpoint string, header http.Header) error {
	switch {
	case !f.Enabled && *f != Flags{}:
		return errors.New("-oauth-client, -oauth-port and -oauth-private need -oauth")
	case f.Enabled && endpoint == "":
		return errors.New("-oauth goes with one server that has a URL")
	case f.Enabled && header.Get("Authorization") != "":
		return errors.New("-oauth takes the place of the header Authorization: give only one of them")
	}
	return nil
}

// A Session is an http.RoundTripper with the user's tokens, which it keeps in
// memory. Whatever the server says, the tokens are overwritten in it.
type Session struct {
	transport *oauth.Transport
	browser   *oauth.Loopback

	mu     sync.Mutex
	tokens []string // the last few that were sent
}

// Start signs in, so that the command's own timeouts need not allow for the user.
// If the server asks for nothing yet, it does so when the server does. Each URL
// that the user is to visit is printed on out.
func (f *Flags) Start(ctx context.Context, endpoint string, header http.Header, out io.Writer) (*Session, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(serverTimeout, func() { cancel(context.DeadlineExceeded) })
	defer deadline.Stop()
	browser, err := oauth.ListenLoopback(f.port, func(visit string) {
		if ctx.Err() == nil {
			deadline.Reset(userTimeout)
		}
		fmt.Fprintf(out, "To sign in, open this URL in a browser:\n%s\n", peertext.Printable(visit))
	})
	if err != nil {
		return nil, err
	}
	config := oauth.Config{ClientName: "mcpwire", RedirectURL: browser.RedirectURL(), Authorize: browser.Authorize, AllowPrivate: f.private}
	if auth.CheckClientID(f.clientID) == nil {
		config.MetadataURL = f.clientID
	} else if f.clientID != "" {
		config.Credentials = auth.Credentials{ClientID: f.clientID, ClientSecret: os.Getenv(SecretVariable)}
	}
	transport, err := oauth.NewTransport(endpoint, config)
	if err != nil {
		browser.Close()
		return nil, err
	}
	s := &Session{transport: transport, browser: browser}
	if err := cmp.Or(s.listTools(ctx, endpoint, header), context.Cause(ctx)); err != nil {
		s.Close()
		return nil, fmt.Errorf("signing in: %w", cmp.Or(context.Cause(ctx), err))
	}
	return s, nil
}

// listTools draws the 401, which some servers keep until after the handshake.
// It fails only if a request could not be made: a server's answers are for the command to judge.
func (s *Session) listTools(ctx context.Context, endpoint string, header http.Header) error {
	carrier, err := sse.NewFallbackCarrier(endpoint, sse.CarrierOptions{Client: &http.Client{Transport: s}, Header: header})
	if err != nil {
		return err
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
		Info: mcptypes.Implementation{Name: "mcpwire", Version: "1"},
		Wire: dispatch.WireConfig{Options: []codec.Option{codec.Lenient(nil)}, OnError: func(context.Context, error) {}},
	})
	defer client.Close()
	_, err = dispatch.Do(ctx, client, tables.ListTools, nil)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err // without the URL, which may hold credentials
	}
	return nil
}

// RoundTrip is that of [oauth.Transport].
func (s *Session) RoundTrip(req *http.Request) (*http.Response, error) {
	// An older stream may repeat a new token before the request that carries it has returned.
	ctx := httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{WroteHeaderField: s.noteToken})
	resp, err := s.transport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	resp.Body = peertext.OverwriteBody(resp.Body, s.recentTokens)
	return resp, nil
}

func (s *Session) noteToken(header string, values []string) {
	const kept = 4
	token, isBearer := strings.CutPrefix(strings.Join(values, ""), "Bearer ")
	if !isBearer || !strings.EqualFold(header, "Authorization") {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.tokens, token) {
		s.tokens = append([]string{token}, s.tokens[:min(len(s.tokens), kept-1)]...)
	}
}

func (s *Session) recentTokens() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tokens
}

// Close stops waiting for the browser, and closes the idle connections.
func (s *Session) Close() {
	s.browser.Close()
	s.transport.CloseIdleConnections()
}
