package streamable

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// A saboteur answers some requests in place of a server, and records them all.
type saboteur struct {
	mu   sync.Mutex
	seen []string // the method of each frame, or of a request without one
	// instead returns what answers the nth request with that method, or nil to let it through.
	instead func(method string, n int, r *http.Request) http.HandlerFunc
}

func (s *saboteur) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		m, _ := jsonrpc.Parse(body)
		method := cmp.Or(m.Method, r.Method)
		s.mu.Lock()
		s.seen = append(s.seen, method)
		s.mu.Unlock()
		if h := s.instead(method, s.count(method), r); h != nil {
			h(idWriter{w, m.ID}, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func (s *saboteur) count(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.seen), func(other string) bool { return other != method }))
}

// An idWriter puts the request's id in place of $ID.
type idWriter struct {
	http.ResponseWriter
	id jsonrpc.ID
}

func (w idWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w idWriter) Write(p []byte) (int, error) {
	_, err := w.ResponseWriter.Write(bytes.ReplaceAll(p, []byte("$ID"), []byte(w.id.String())))
	return len(p), err
}

// sabotaged returns a site where h answers the first so many requests with a method.
func sabotaged(t *testing.T, method string, times int, h http.HandlerFunc) (*site, *saboteur) {
	s := &saboteur{instead: func(m string, n int, _ *http.Request) http.HandlerFunc {
		if m == method && n <= times {
			return h
		}
		return nil
	}}
	return newSite(t, dispatch.Config{}, Options{}, s.wrap), s
}

func rpcError(status int, id string, code int, rest string) http.HandlerFunc {
	return answer(status, media.JSON, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,%s}}`, id, code, rest))
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func wantRevision(t *testing.T, client *dispatch.Client, want eras.Revision) {
	t.Helper()
	if server, err := client.Connect(wiretest.Context(t)); err != nil || server.Revision != want {
		t.Errorf("connected at %q, %v; want %s", server.Revision, err, want)
	}
}

func wantCount(t *testing.T, s *saboteur, method string, want int) {
	t.Helper()
	if got := s.count(method); got != want {
		t.Errorf("%s was sent %d times, want %d", method, got, want)
	}
}

func TestARefusedProbeDoesNotSettleTheEra(t *testing.T) {
	for _, status := range []int{401, 403, 408, 429, 502, 503, 504} {
		for _, h := range []http.HandlerFunc{answer(status, "text/plain", "no"), rpcError(status, "$ID", -32601, `"message":"no"`)} {
			s, seen := sabotaged(t, tables.MethodDiscover, 1, h)
			client := s.dial()
			_, err := client.Connect(wiretest.Context(t))
			if got, ok := errors.AsType[*StatusError](err); !ok || got.StatusCode != status {
				t.Errorf("%d: got %v", status, err)
			}
			wantRevision(t, client, modern)
			wantCount(t, seen, tables.MethodInitialize, 0)
		}
	}
}

func TestWhatShowsALegacyServer(t *testing.T) {
	const always = 100
	for name, c := range map[string]struct {
		h     http.HandlerFunc
		times int
		want  eras.Revision
	}{
		"400":               {answer(400, "text/plain", ""), 1, legacy},
		"404":               {answer(404, "text/html", "<p>"), 1, legacy},
		"unknown method":    {rpcError(200, "$ID", -32601, `"message":"no"`), 1, legacy},
		"empty result":      {answer(200, media.JSON, `{"jsonrpc":"2.0","id":$ID,"result":{}}`), 1, legacy},
		"busy once":         {rpcError(200, "$ID", -32000, `"message":"overloaded"`), 1, modern},
		"own code always":   {rpcError(200, "$ID", -32000, `"message":"no"`), always, legacy},
		"cut off once":      {answer(200, media.JSON, `{"jsonrpc":"2.0","id":$ID,"result":{"supp`), 1, modern},
		"409 once":          {answer(409, "text/plain", ""), 1, modern},
		"499 once":          {answer(499, "text/plain", ""), 1, modern},
		"406 always":        {answer(406, "text/plain", ""), always, legacy},
		"422":               {answer(422, "text/plain", ""), 1, legacy},
		"500 once":          {answer(500, "text/plain", ""), 1, modern},
		"500 always":        {answer(500, "text/plain", ""), always, legacy},
		"hang-up once":      {hangUp, 1, modern},
		"hang-up always":    {hangUp, always, legacy},
		"same one offered":  {rpcError(400, "$ID", -32022, `"message":"no","data":{"requested":"x","supported":["2026-07-28","2025-11-25"]}`), 1, modern},
		"older one offered": {rpcError(400, "$ID", -32022, `"message":"no","data":{"requested":"x","supported":["2025-06-18"]}`), 1, eras.V20250618},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := sabotaged(t, tables.MethodDiscover, c.times, c.h)
			wantRevision(t, s.dial(), c.want)
		})
	}
}

func TestAnOfferedVersionIsTriedOnlyTwice(t *testing.T) {
	s, seen := sabotaged(t, tables.MethodDiscover, 100, rpcError(400, "$ID", -32022, `"message":"no","data":{"requested":"x","supported":["2026-07-28"]}`))
	if _, err := s.dial().Connect(wiretest.Context(t)); !strings.Contains(fmt.Sprint(err), "-32022") {
		t.Errorf("got %v", err)
	}
	wantCount(t, seen, tables.MethodDiscover, 2)
}

func TestInitializeTakesTheVersionThatItsRefusalOffers(t *testing.T) {
	s, _ := sabotaged(t, tables.MethodInitialize, 1, rpcError(200, "$ID", -32602, `"message":"no","data":{"supported":["2025-03-26"]}`))
	wantRevision(t, s.dial(eras.V20250326, legacy), eras.V20250326)
}

func TestRedeployInTheOtherEra(t *testing.T) {
	for name, c := range map[string]struct {
		from, to eras.Revision
		refusal  http.HandlerFunc // how the new server turns the old era away, if not as ours does
	}{
		"upgrade":            {legacy, modern, nil},
		"upgrade, -32020":    {legacy, modern, rpcError(400, "$ID", -32020, `"message":"a header is missing"`)},
		"rollback":           {modern, legacy, nil},
		"rollback, text":     {modern, legacy, answer(400, "text/plain", "Bad Request")},
		"rollback, 422":      {modern, legacy, answer(422, "text/plain", "")},
		"rollback, 404":      {modern, legacy, answer(404, "text/plain", "")},
		"rollback, no id":    {modern, legacy, rpcError(400, "null", -32000, `"message":"Bad Request"`)},
		"rollback, other id": {modern, legacy, rpcError(400, `"server-error"`, -32600, `"message":"Bad Request"`)},
		"rollback, -32602":   {modern, legacy, rpcError(400, "$ID", -32602, `"message":"Unsupported protocol version"`)},
	} {
		t.Run(name, func(t *testing.T) {
			var redeployed atomic.Bool
			after := unstartedSite(t, dispatch.Config{Revisions: []eras.Revision{c.to}}, Options{})
			s := &saboteur{instead: func(_ string, _ int, r *http.Request) http.HandlerFunc {
				switch {
				case !redeployed.Load():
					return nil
				case c.refusal != nil && versionOf(r) == c.from:
					return c.refusal
				}
				return func(w http.ResponseWriter, r *http.Request) { after.handler.ServeHTTP(w.(idWriter).Unwrap(), r) }
			}}
			client, ctx := newSite(t, dispatch.Config{Revisions: []eras.Revision{c.from}}, Options{}, s.wrap).dial(), wiretest.Context(t)
			wantRevision(t, client, c.from)
			redeployed.Store(true)
			must(t, wiretest.Call(ctx, client, "echo", "a", "a"))
			must(t, wiretest.Converse(ctx, client, c.to))
		})
	}
}

func TestAForgottenSessionIsReplacedForAnyMessage(t *testing.T) {
	uses := map[string]func(context.Context, *dispatch.Client) error{
		"call": wiretest.Count,
		"notify": func(ctx context.Context, c *dispatch.Client) error {
			return dispatch.Notify(ctx, c, tables.RootsListChanged, nil)
		},
		"listen": func(ctx context.Context, c *dispatch.Client) error {
			_, err := c.Listen(ctx, mcptypes.SubscriptionFilter{ResourceSubscriptions: []string{"a:b"}}, func(context.Context, string, codec.Value) {})
			return err
		},
	}
	for kind, refusal := range map[string]http.HandlerFunc{
		"404": answer(404, "text/plain", ""), "400": answer(400, "text/plain", ""), "400 with an error": rpcError(400, "null", -32000, `"message":"no"`),
		"410": answer(410, "text/plain", ""),
	} {
		for name, use := range uses {
			t.Run(kind+"/"+name, func(t *testing.T) {
				var forgotten atomic.Value
				seen := &saboteur{instead: func(_ string, _ int, r *http.Request) http.HandlerFunc {
					if r.Method == "POST" && r.Header.Get(headers.SessionID) == forgotten.Load() {
						return refusal
					}
					return nil
				}}
				config := dispatch.Config{Capabilities: mcptypes.ServerCapabilities{Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)}}}
				s := unstartedSite(t, config, Options{}, seen.wrap)
				dispatch.Handle(s.Router, tables.ReadResource, func(context.Context, *dispatch.Call, *mcptypes.ReadResourceRequestParams) (*mcptypes.ReadResourceResult, error) {
					return new(mcptypes.ReadResourceResult), nil
				})
				s.http.Start()
				carrier := carrierTo(t, s.http.URL, CarrierOptions{})
				client := wiretest.NewClient(t, carrier, legacy)
				wantRevision(t, client, legacy)
				forgotten.Store(carrier.session.Load().id)
				must(t, use(wiretest.Context(t), client))
				wantCount(t, seen, tables.MethodInitialize, 2)
			})
		}
	}
}

func TestA400ForOneRequestKeepsTheLink(t *testing.T) {
	for _, rev := range []eras.Revision{legacy, modern} {
		s, seen := sabotaged(t, tables.MethodCallTool, 1, rpcError(400, "null", -32600, `"message":"no"`))
		err := wiretest.Count(wiretest.Context(t), s.dial(rev))
		_, isRPC := errors.AsType[*jsonrpc.Error](err)
		if status, ok := errors.AsType[*StatusError](err); !ok || !isRPC || status.StatusCode != 400 {
			t.Errorf("%s: got %v", rev, err)
		}
		wantCount(t, seen, tables.MethodCallTool, 1)
	}
}

func TestARefusedGETEndsFeedsButNotTheSession(t *testing.T) {
	for _, status := range []int{204, 401, 405} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			var refusing atomic.Bool
			cut := make(chan struct{})
			seen := &saboteur{instead: func(method string, n int, _ *http.Request) http.HandlerFunc {
				switch {
				case method == "GET" && n == 1:
					return func(w http.ResponseWriter, r *http.Request) {
						answer(200, media.EventStream, ":\n\n")(w, r)
						http.NewResponseController(w).Flush()
						<-cut
					}
				case method == "GET" && refusing.Load():
					return answer(status, "text/plain", "")
				}
				return nil
			}}
			client, ctx := newSite(t, dispatch.Config{}, Options{}, seen.wrap).dial(legacy), wiretest.Context(t)
			feed, _, err := wiretest.Listen(ctx, client)
			refusing.Store(true)
			close(cut)
			must(t, err)
			if err := feed.Wait(); !errors.Is(err, dispatch.ErrStreamBroken) {
				t.Errorf("the feed ended with %v", err)
			}
			must(t, wiretest.Count(ctx, client))
			if _, _, err := wiretest.Listen(ctx, client); !errors.Is(err, dispatch.ErrStreamBroken) {
				t.Errorf("a feed that could hear nothing got %v", err)
			}
			refusing.Store(false)
			must(t, wiretest.Change(ctx, client))
			wantCount(t, seen, tables.MethodInitialize, 1)
		})
	}
}

func TestABrokenStreamIsSentAgainOnlyIfThatIsSafe(t *testing.T) {
	for name, h := range map[string]http.HandlerFunc{
		"no headers": hangUp,
		"no events":  answer(200, media.EventStream, ":\n\n"),
		"half a body": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "100")
			answer(200, media.JSON, `{"jsonrpc":`)(w, r)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := wiretest.Context(t)
			s, _ := sabotaged(t, tables.MethodListTools, 1, h)
			_, err := dispatch.Do(ctx, s.dial(), tables.ListTools, nil)
			must(t, err)

			s, seen := sabotaged(t, tables.MethodCallTool, 2, h)
			client := s.dial()
			if err := wiretest.Call(ctx, client, "echo", "a", "a"); !errors.Is(err, dispatch.ErrStreamBroken) {
				t.Errorf("got %v", err)
			}
			wantCount(t, seen, tables.MethodCallTool, 1)
			must(t, wiretest.Call(ctx, client, "echo", "a", "a", dispatch.WithIdempotent()))

			s, seen = sabotaged(t, tables.MethodListTools, 100, h)
			if _, err := dispatch.Do(ctx, s.dial(), tables.ListTools, nil); !errors.Is(err, dispatch.ErrStreamBroken) {
				t.Errorf("got %v", err)
			}
			wantCount(t, seen, tables.MethodListTools, 4)
		})
	}
}

func TestAToolsAnnotationsMakeItSafeToSendAgain(t *testing.T) {
	const list = `{"jsonrpc":"2.0","id":$ID,"result":{"tools":[{"name":"echo","inputSchema":{"type":"object"},"annotations":{"idempotentHint":true}},{"name":"count","inputSchema":{"type":"object"}}]}}`
	seen := &saboteur{instead: func(method string, n int, _ *http.Request) http.HandlerFunc {
		switch {
		case method == tables.MethodListTools:
			return answer(200, media.JSON, list)
		case method == tables.MethodCallTool && n%2 == 1:
			return hangUp
		}
		return nil
	}}
	client, ctx := newSite(t, dispatch.Config{}, Options{}, seen.wrap).dial(), wiretest.Context(t)
	_, err := dispatch.Do(ctx, client, tables.ListTools, nil)
	must(t, errors.Join(err, wiretest.Call(ctx, client, "echo", "a", "a")))
	if err := wiretest.Count(ctx, client); !errors.Is(err, dispatch.ErrStreamBroken) {
		t.Errorf("got %v", err)
	}
}

func TestALostAnswerDoesNotLeaveItsCallWaiting(t *testing.T) {
	t.Parallel()
	ctx := wiretest.Context(t)
	s, _ := sabotaged(t, "POST", 1, hangUp)
	must(t, wiretest.Call(ctx, s.dial(legacy), "ask", "", "decline"))
	s, _ = sabotaged(t, "POST", 100, hangUp)
	if err := wiretest.Call(ctx, s.dial(legacy), "ask", "", "decline"); !errors.Is(err, dispatch.ErrStreamBroken) || ctx.Err() != nil {
		t.Errorf("got %v; the context: %v", err, ctx.Err())
	}
}

func TestAnEventWithoutItsBlankLineIsAnAnswer(t *testing.T) {
	s, _ := sabotaged(t, tables.MethodCallTool, 1, answer(200, media.EventStream, `data: {"jsonrpc":"2.0","id":$ID,"result":{"content":[{"type":"text","text":"b"}]}}`+"\n"))
	must(t, wiretest.Call(wiretest.Context(t), s.dial(), "echo", "a", "b"))
}

func TestATinyRetryFieldMakesNoBusyLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var pace pacer
		connections := 0
		for pace.wait(ctx, time.Millisecond) {
			connections++
		}
		if connections < 50 || connections > 100 {
			t.Errorf("%d connections in a minute", connections)
		}
	})
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for value, want := range map[string]time.Duration{
			"3": 3 * time.Second, "": 0, "-1": 0, "soon": 0,
			time.Now().Add(time.Hour).UTC().Format(http.TimeFormat):  time.Hour,
			time.Now().Add(-time.Hour).UTC().Format(http.TimeFormat): 0,
		} {
			if got := (&StatusError{Header: http.Header{"Retry-After": {value}}}).RetryAfter(); got != want {
				t.Errorf("%q: got %v, want %v", value, got, want)
			}
		}
	})
}
