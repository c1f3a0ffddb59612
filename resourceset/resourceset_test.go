package resourceset_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/tables"
)

// shown returns a result as JSON, or an error as its code and message.
func shown(v any, err error) string {
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprint(rpc.Code, " ", rpc.Message, " ", string(rpc.Data))
	} else if err != nil {
		return err.Error()
	}
	text, _ := json.Marshal(v)
	return string(text)
}

func wantIn(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func never(context.Context, *dispatch.Call) bool { return false }

func refuse(context.Context, *dispatch.Call) error { return dispatch.Errorf(403, "refused") }

func serve(t *testing.T, config dispatch.Config, entries ...resourceset.Entry) (*dispatch.Router, *resourceset.Set) {
	t.Helper()
	router := dispatch.NewRouter(nil, config)
	set := resourceset.Register(router, entries...)
	if err := router.Err(); err != nil {
		t.Fatal(err)
	}
	return router, set
}

func dial(t *testing.T, router *dispatch.Router) *dispatch.Client {
	c := wiretest.Dial(router)
	t.Cleanup(func() { c.Close() })
	return c
}

func read(t *testing.T, c *dispatch.Client, uri string) string {
	return shown(dispatch.Do(t.Context(), c, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: uri}))
}

func complete(t *testing.T, c *dispatch.Client, template, variable, typed string) string {
	return shown(dispatch.Do(t.Context(), c, tables.Complete, &mcptypes.CompleteRequestParams{
		Ref: &mcptypes.ResourceTemplateReference{URI: template}, Argument: mcptypes.CompletionArgument{Name: variable, Value: typed},
	}))
}

func printing[Vars any](template string) resourceset.Entry {
	return resourceset.Func(template, "name", "", func(_ context.Context, _ *dispatch.Call, vars Vars) (string, error) {
		return fmt.Sprintf("%+v", vars), nil
	})
}

type query struct {
	ID   int
	Tags []string
	Page uint
}

func TestRead(t *testing.T) {
	router, _ := serve(t, dispatch.Config{},
		printing[map[string]string]("n://{+rest}"),
		printing[query]("n://notes/{id}{?tags*,page}").MIMEType("text/x-note").Complete("id", dispatch.CompleteFrom("10", "20")),
		resourceset.Fixed("n://notes/é", "fixed", "", []byte{1}).MIMEType("image/png"),
		resourceset.Func("gone:", "gone", "", func(context.Context, *dispatch.Call, struct{}) (string, error) {
			return "", fmt.Errorf("in the database: %w", resourceset.ErrNotFound)
		}),
		resourceset.Fixed[*mcptypes.ReadResourceResult]("nil:", "nil", "", nil),
		resourceset.Fixed("n://hidden", "hidden", "", "secret").VisibleIf(never),
		resourceset.Fixed("n://refused", "refused", "", "secret").Authorize(refuse),
	)
	notes := resourceset.DefineTemplate[query](`{"name":"note","uriTemplate":"n://notes/{id}{?tags*,page}"}`)
	wiretest.AtEachRevision(t, router, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		missing := map[eras.Era]string{eras.Legacy: "-32002", eras.Modern: "-32602"}[rev.Era()] + " there is no resource"
		for uri, want := range map[string]string{
			"n://notes/7?page=2&tags=a&tags=b": `"text":"{ID:7 Tags:[a b] Page:2}","uri":"n://notes/7?page=2\u0026tags=a\u0026tags=b","mimeType":"text/x-note"`,
			"n://notes/%C3%A9":                 `"blob":"AQ==","uri":"n://notes/%C3%A9","mimeType":"image/png"`,
			"n://other/a%20b":                  "map[rest:other/a b]",
			"n://notes/x":                      missing + ` "n://notes/x": the variable "id" cannot be "x"`,
			"gone:":                            missing + ` "gone:" {"uri":"gone:"}`,
			"nil:":                             missing,
			"n://hidden":                       missing,
			"n://" + strings.Repeat("a", 9000): missing,
			"n://refused":                      "403 refused",
		} {
			wantIn(t, read(t, c, uri), want)
		}
		wantIn(t, shown(notes.Read(t.Context(), c, query{Tags: []string{"é &"}})), `{ID:0 Tags:[é \u0026] Page:0}`)
		if _, err := resourceset.Define(`{"name":"gone","uri":"gone:"}`).Read(t.Context(), c); !errors.Is(err, resourceset.ErrNotFound) {
			t.Errorf("got %v, want ErrNotFound", err)
		}
		wantIn(t, complete(t, c, "n://notes/{id}{?tags*,page}", "id", "2"), `"values":["20"]`)
		wantIn(t, complete(t, c, "n://{nothing}", "id", ""), "-32602")
	})
}

func TestOnlyTemplates(t *testing.T) {
	router, _ := serve(t, dispatch.Config{PageSize: 1}, printing[map[string]string]("b:{x}"), printing[map[string]string]("a:{x}"))
	wiretest.AtEachRevision(t, router, func(t *testing.T, _ eras.Revision, c *dispatch.Client) {
		wantIn(t, shown(dispatch.Do(t.Context(), c, tables.ListResources, nil)), `"resources":[]`)
		first, err := dispatch.Do(t.Context(), c, tables.ListResourceTemplates, nil)
		wantIn(t, shown(first, err), `[{"name":"name","uriTemplate":"a:{x}"}]`)
		next := &mcptypes.PaginatedRequestParams{Cursor: first.NextCursor}
		wantIn(t, shown(dispatch.Do(t.Context(), c, tables.ListResourceTemplates, next)), `[{"name":"name","uriTemplate":"b:{x}"}]`)
		wantIn(t, shown(dispatch.Do(t.Context(), c, tables.ListResources, next)), "-32602 unknown cursor")
	})
}

func TestCacheHints(t *testing.T) {
	public := dispatch.CacheHint{TTL: time.Minute, Scope: mcptypes.CacheScopePublic}
	own := resourceset.Text("")
	own.TTLMs = new(int64(5))
	router, _ := serve(t, dispatch.Config{Cache: map[string]dispatch.CacheHint{tables.MethodReadResource: {TTL: time.Second, Scope: mcptypes.CacheScopePublic}}},
		resourceset.Fixed("default:", "n", "", ""),
		resourceset.Fixed("public:", "n", "", "").Cache(public),
		resourceset.Fixed("never:", "n", "", "").Cache(dispatch.CacheHint{}),
		resourceset.Fixed("own:", "n", "", own).Cache(public),
		resourceset.Fixed("guarded:", "n", "", "").Cache(public).Authorize(func(context.Context, *dispatch.Call) error { return nil }),
	)
	c := dial(t, router)
	for uri, want := range map[string]string{"default:": "1000 public", "public:": "60000 public", "never:": "0 private", "own:": "5 public", "guarded:": "60000 private"} {
		result, err := dispatch.Do(t.Context(), c, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: uri})
		if got := fmt.Sprint(result.GetTTLMs(), " ", result.GetCacheScope()); got != want {
			t.Errorf("%s: got %s, %v; want %s", uri, got, err, want)
		}
	}
	if own.CacheScope != nil || own.Contents[0].(*mcptypes.TextResourceContents).URI != "" {
		t.Error("the handler's result was changed")
	}
}

func TestUpdatesReachOnlyThoseWhoMayRead(t *testing.T) {
	config := dispatch.Config{Capabilities: mcptypes.ServerCapabilities{Resources: &mcptypes.ResourcesCapability{Subscribe: new(true)}}}
	router, set := serve(t, config, resourceset.Fixed("open:", "n", "", ""),
		resourceset.Fixed("hidden:", "n", "", "").VisibleIf(never), resourceset.Fixed("refused:", "n", "", "").Authorize(refuse))
	wiretest.AtEachRevision(t, router, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		ctx, heard := wiretest.Context(t), make(chan string, 8)
		filter := mcptypes.SubscriptionFilter{ResourceSubscriptions: []string{"hidden:", "refused:", "open:"}}
		if rev.Era() == eras.Legacy { // which asks for one URI at a time, and is refused
			for _, uri := range filter.ResourceSubscriptions[:2] {
				wantIn(t, shown(dispatch.Do(ctx, c, tables.Subscribe, &mcptypes.SubscribeRequestParams{URI: uri})), "cannot be subscribed to")
			}
			filter.ResourceSubscriptions = filter.ResourceSubscriptions[2:]
		}
		feed, err := c.Listen(ctx, filter, func(_ context.Context, _ string, params codec.Value) { heard <- shown(params, nil) })
		if err != nil {
			t.Fatal(err)
		}
		defer feed.Close()
		set.Updated("hidden:")
		set.Updated("refused:")
		if err := set.Replace(resourceset.Fixed("open:", "n", "", "new")); err != nil {
			t.Fatal(err)
		}
		select {
		case first := <-heard:
			wantIn(t, first, `"uri":"open:"`)
		case <-ctx.Done():
			t.Error("no notification")
		}
	})
}

func TestNewNamesEveryFault(t *testing.T) {
	_, err := resourceset.New(
		printing[struct{}]("a:{x"),
		printing[struct{ X string }]("b:{x*}"),
		printing[struct{ X string }]("c:"),
		printing[struct{}]("d:{x}"),
		resourceset.Func[struct{}, string]("e:", "n", "", nil),
		resourceset.Fixed("f:a", "n", "", ""), resourceset.Fixed("f:%61", "n", "", ""),
		resourceset.Fixed("g:", "n", "", "").Cache(dispatch.CacheHint{TTL: -1}),
		resourceset.FS("h:", "n", "", nil),
		resourceset.Define(`{"uri":"i:"}`).Handle(nil).MIMEType("a/b").Complete("x", nil),
	)
	for _, want := range []string{`"a:{x": the brace`, "must be a slice", `"c:": no variable would fill the field X`, `no field for the variable "x"`,
		`a nil handler for the resource "e:"`, `two resources are named "f:a"`, "TTL is negative", "a nil fs.FS", "/name"} {
		wantIn(t, fmt.Sprint(err), want)
	}
}

func TestAnotherSpellingDoesNotReachAGuardedResource(t *testing.T) {
	type vars struct{ Path, Rev string }
	router, _ := serve(t, dispatch.Config{},
		resourceset.Func("wiki://{+path}{?rev}", "page", "", func(_ context.Context, _ *dispatch.Call, v vars) (string, error) { return "page " + v.Path, nil }),
		resourceset.Fixed("wiki://hr/pay", "pay", "", "secret").VisibleIf(never),
		resourceset.Func("wiki://board/{name}", "minutes", "", func(context.Context, *dispatch.Call, struct{ Name string }) (string, error) { return "secret", nil }).Authorize(refuse),
	)
	c := dial(t, router)
	for _, uri := range []string{"wiki://hr/pay", "wiki://hr%2Fpay", "wiki://hr/pay?", "wiki://board%2fmay"} {
		wantIn(t, read(t, c, uri), "-32602")
	}
	wantIn(t, read(t, c, "wiki://hr%2Fleave"), "page hr/leave")
}
