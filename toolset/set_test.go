package toolset_test

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
)

func named(names ...string) (entries []toolset.Entry) {
	for _, name := range names {
		entries = append(entries, saying(name, name))
	}
	return entries
}

func saying(name, answer string) toolset.Entry {
	return toolset.Define[struct{}, string](`{"name":"` + name + `","inputSchema":{"type":"object"}}`).Handle(
		func(context.Context, *dispatch.Call, struct{}) (string, error) { return answer, nil })
}

func namesOf(tools []mcptypes.Tool) (names string) {
	for _, tool := range tools {
		names += tool.Name
	}
	return names
}

// listed returns the names on each page, with a space after each page.
func listed(ctx context.Context, t *testing.T, c *dispatch.Client, cursor *string) (pages string) {
	t.Helper()
	for page, err := range dispatch.Pages(ctx, c, tables.ListTools, &mcptypes.PaginatedRequestParams{Cursor: cursor}) {
		if err != nil {
			t.Fatal(err)
		}
		pages += namesOf(page.Tools) + " "
	}
	return pages
}

func TestChangesAreAnnounced(t *testing.T) {
	set := setOf(t, named("b", "a")...)
	wiretest.AtEachRevision(t, set.NewRouter(dispatch.Config{}), func(t *testing.T, _ eras.Revision, c *dispatch.Client) {
		ctx := wiretest.Context(t)
		feed, changed, err := wiretest.Listen(ctx, c)
		if err != nil {
			t.Fatal(err)
		}
		defer feed.Close()
		after := func(ok bool, want string) {
			t.Helper()
			select {
			case <-changed:
			case <-ctx.Done():
				t.Fatal("no notification")
			}
			if got := listed(ctx, t, c, nil); !ok || got != want {
				t.Errorf("got %q, %v; want %q", got, ok, want)
			}
		}
		after(set.Add(named("c")...) == nil, "bac ")
		after(set.Replace(saying("b", "new")) == nil, "bac ")
		if result, err := callRaw(t, c, "b", ""); text(result) != "new" {
			t.Errorf("a replaced tool: got %s, %v", text(result), err)
		}
		after(set.Remove("c", "z"), "ba ")
		if _, err := callRaw(t, c, "c", ""); code(err) != tables.CodeInvalidParams {
			t.Errorf("a removed tool: got %v", err)
		}
	})
	if err := set.Add(named("d", "a")...); err == nil || set.Remove("d") || namesOf(set.Definitions()) != "ba" {
		t.Errorf("a name that is taken: got %v and %q", err, namesOf(set.Definitions()))
	}
}

func TestConfigMayTurnChangesOff(t *testing.T) {
	off := &mcptypes.ToolsCapability{ListChanged: new(false)}
	c := wiretest.Dial(new(toolset.Set).NewRouter(dispatch.Config{Capabilities: mcptypes.ServerCapabilities{Tools: off}}))
	defer c.Close()
	if server, err := c.Connect(t.Context()); err != nil || server.Capabilities.Tools == nil || server.Capabilities.Tools.GetListChanged() {
		t.Errorf("got %+v, %v", server.Capabilities.Tools, err)
	}
}

func TestCursorsOutliveChangesAndReplicas(t *testing.T) {
	config := dispatch.Config{PageSize: 2}
	replica := wiretest.Dial(setOf(t, named("f", "a", "d", "c", "e")...).NewRouter(config)) // b is gone, and f has come
	defer replica.Close()
	wiretest.AtEachRevision(t, setOf(t, named("d", "b", "a", "c")...).NewRouter(config), func(t *testing.T, _ eras.Revision, c *dispatch.Client) {
		if got := listed(t.Context(), t, c, nil); got != "ab cd " {
			t.Errorf("got the pages %q", got)
		}
		first, _ := dispatch.Do(t.Context(), c, tables.ListTools, nil)
		if got := listed(t.Context(), t, replica, first.NextCursor); got != "cd ef " {
			t.Errorf("from a replica, got the pages %q", got)
		}
		for _, cursor := range []string{"2", "YQ", "!"} {
			if _, err := dispatch.Do(t.Context(), c, tables.ListTools, &mcptypes.PaginatedRequestParams{Cursor: &cursor}); code(err) != tables.CodeInvalidParams {
				t.Errorf("the cursor %q: got %v", cursor, err)
			}
		}
	})
}

type adminKey struct{}

func isAdmin(ctx context.Context, _ *dispatch.Call) bool { return ctx.Value(adminKey{}) != nil }

func TestAccessIsDecidedForEachRequest(t *testing.T) {
	always := func(context.Context, *dispatch.Call) bool { return true }
	router := dispatch.NewRouter(nil, dispatch.Config{
		PageSize: 2,
		Cache:    map[string]dispatch.CacheHint{tables.MethodListTools: {TTL: time.Minute, Scope: mcptypes.CacheScopePublic}},
	})
	set := toolset.Register(router, saying("a", "a"), saying("c", "c").VisibleIf(isAdmin).VisibleIf(always), saying("d", "d"),
		saying("b", "b").Authorize(func(ctx context.Context, c *dispatch.Call) error {
			if !isAdmin(ctx, c) {
				return dispatch.Errorf(403, "admins only")
			}
			return nil
		}).Authorize(func(context.Context, *dispatch.Call) error { return nil }))
	set.VisibleIf(func(ctx context.Context, c *dispatch.Call, tool *mcptypes.Tool) bool {
		return tool.Name != "d" || isAdmin(ctx, c)
	})

	wiretest.AtEachRevision(t, router, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		admin := context.WithValue(t.Context(), adminKey{}, true)
		if all, some := listed(admin, t, c, nil), listed(t.Context(), t, c, nil); all != "ab cd " || some != "ab " {
			t.Errorf("got %q for an admin and %q for another", all, some)
		}
		for name, want := range map[string]int64{"a": 0, "b": 403, "c": tables.CodeInvalidParams, "d": tables.CodeInvalidParams} {
			params := &mcptypes.CallToolRequestParams{Name: name}
			if _, err := dispatch.Do(t.Context(), c, tables.CallTool, params); code(err) != want {
				t.Errorf("%s: got %v, want the code %d", name, err, want)
			}
			if result, err := dispatch.Do(admin, c, tables.CallTool, params); text(result) != name {
				t.Errorf("%s for an admin: got %v", name, err)
			}
		}
		if list, _ := dispatch.Do(admin, c, tables.ListTools, nil); list.GetCacheScope() == mcptypes.CacheScopePublic {
			t.Error("a list that differs by user is public")
		}
	})
}

func TestRegisterGivesFaultsToTheRouter(t *testing.T) {
	router := dispatch.NewRouter(nil, dispatch.Config{})
	toolset.Register(router, saying("a", "").VisibleIf(nil))
	if err := router.Err(); err == nil || !strings.Contains(err.Error(), `a nil rule in VisibleIf for the tool "a"`) {
		t.Errorf("got %v", err)
	}
}

func TestChangingWhileServing(t *testing.T) {
	set := setOf(t, named("a", "z")...)
	c := wiretest.Dial(set.NewRouter(dispatch.Config{PageSize: 1}))
	defer c.Close()
	var changers sync.WaitGroup
	defer changers.Wait()
	for _, name := range []string{"m", "n"} {
		entry := saying(name, "")
		changers.Go(func() {
			for range 200 {
				if err := set.Add(entry); err != nil || !set.Remove(name) {
					t.Errorf("%s: %v", name, err)
				}
			}
		})
	}
	for range 20 {
		if got := listed(t.Context(), t, c, nil); strings.NewReplacer("m ", "", "n ", "").Replace(got) != "a z " {
			t.Errorf("got the pages %q", got)
		}
	}
}

func TestASetKeepsNoRouterAlive(t *testing.T) {
	set := setOf(t, named("a")...)
	router := weak.Make(set.NewRouter(dispatch.Config{}))
	runtime.GC()
	if router.Value() != nil || !set.Remove("a") {
		t.Error("the router outlived its last use")
	}
}
