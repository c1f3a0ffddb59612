package main

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/sse"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A remote is a legacy server behind bearer, which carelessly repeats the token in its one prompt's description.
type remote struct {
	issuer *authtest.Issuer
	url    string
}

func overEachHTTPTransport(t *testing.T, test func(t *testing.T, r remote, isSSE bool)) {
	for name, isSSE := range map[string]bool{"streamable": false, "sse": true} {
		t.Run(name, func(t *testing.T) {
			var token atomic.Value
			router := wiretest.NewServer(dispatch.Config{Revisions: eras.Legacy.Revisions()}).Router
			dispatch.Handle(router, tables.ListPrompts, func(context.Context, *dispatch.Call, *mcptypes.PaginatedRequestParams) (*mcptypes.ListPromptsResult, error) {
				return &mcptypes.ListPromptsResult{Prompts: []mcptypes.Prompt{{Name: "p", Description: new("for " + token.Load().(string))}}}, nil
			})
			var handler http.Handler
			handler, err := streamable.NewHandler(router, streamable.Options{})
			if isSSE {
				handler, err = sse.NewHandler(router, sse.Options{})
			}
			if err != nil {
				t.Fatal(err)
			}
			issuer := authtest.NewIssuer(t)
			test(t, remote{issuer, issuer.Protect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				token.Store(bearer.FromContext(r.Context()).Claims["text"])
				handler.ServeHTTP(w, r)
			}))}, isSSE)
		})
	}
}

// wantOneSignIn also checks that the token, which the file must have had, is nowhere.
func (r remote) wantOneSignIn(t *testing.T, file string, output ...string) {
	t.Helper()
	saved, err := os.ReadFile(file)
	if all := strings.Join(append(output, string(saved)), "\n"); err != nil || strings.Contains(all, authtest.Secret) || !bytes.Contains(saved, []byte("for ****")) {
		t.Errorf("got %v, and:\n%s", err, all)
	}
	if n := r.issuer.Count("/authorize"); n != 1 {
		t.Errorf("the user signed in %d times", n)
	}
}

func TestProbeSignsIn(t *testing.T) {
	overEachHTTPTransport(t, func(t *testing.T, r remote, isSSE bool) {
		if got := mcpwire("", "probe", r.url); got.status == exitOK || !strings.Contains(got.stdout, "sign in with -oauth") {
			t.Errorf("without -oauth: %+v", got)
		}
		transcript := filepath.Join(t.TempDir(), "probe.jsonl")
		var stdout strings.Builder
		var stderr authtest.Terminal
		status := run([]string{"probe", "-oauth", "-transcript", transcript, r.url}, console{nil, &stdout, &stderr})
		if status != exitOK || strings.Contains(stdout.String(), "deprecated HTTP+SSE") != isSSE {
			t.Errorf("exit %d:\n%s%s", status, &stdout, &stderr)
		}
		r.wantOneSignIn(t, transcript, stdout.String(), stderr.String())
	})
}

func TestAModernClientReachesALegacyRemoteThroughTheProxy(t *testing.T) {
	overEachHTTPTransport(t, func(t *testing.T, r remote, _ bool) {
		record := filepath.Join(t.TempDir(), "proxy.jsonl")
		proxyIn, clientOut := io.Pipe()
		clientIn, proxyOut := io.Pipe()
		var stderr authtest.Terminal
		status := make(chan int)
		go func() {
			code := run([]string{"proxy", "-oauth", "-record", record, r.url}, console{proxyIn, proxyOut, &stderr})
			proxyIn.Close()
			proxyOut.Close()
			status <- code
		}()
		ctx, client := wiretest.Context(t), wiretest.NewClient(t, stdio.NewCarrier(clientIn, clientOut, stdio.CarrierOptions{}), eras.V20260728)
		err := wiretest.Converse(ctx, client, eras.V20260728)
		r.issuer.Revoke(false)
		_, errList := dispatch.Do(ctx, client, tables.ListPrompts, nil)
		client.Close()
		if code := <-status; code != exitOK || err != nil || errList != nil {
			t.Errorf("exit %d, %v, %v:\n%s", code, err, errList, &stderr)
		}
		r.wantOneSignIn(t, record, stderr.String())
	})
}

func TestBadUsageOfOAuth(t *testing.T) {
	const url = " http://127.0.0.1:1/mcp"
	for line, want := range map[string]string{
		"probe -oauth -- go":                                 "has a URL",
		"probe -oauth-port 1" + url:                          "need -oauth",
		"probe -oauth -header Authorization:x" + url:         "only one of them",
		"proxy -oauth -http :0 -forward authorization" + url: "one user for all clients",
	} {
		mcpwire("", strings.Fields(line)...).wantFailure(t, exitUsage, want)
	}
}
