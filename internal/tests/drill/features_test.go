//go:build drill

package drill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A feature is a use of something new, and the generated entry that it depends on.
type feature struct {
	list   string
	remove func(*testing.T) // takes the entry out until the test ends
	try    func(*testing.T) error
}

func without[T any](list *[]T, entry string) func(*testing.T) {
	return func(t *testing.T) {
		whole := *list
		*list = slices.DeleteFunc(slices.Clone(whole), func(item T) bool { return strings.Contains(fmt.Sprint(item), entry) })
		t.Cleanup(func() { *list = whole })
	}
}

var drilledFeatures = []feature{
	{"Flags", without(&features.Flags, "search"), booleanCapability},
	{"Changes", without(&features.Changes, "widgets"), changeNotification},
	{"Inputs", without(&features.Inputs, "location"), inputRequest},
	{"ParamsNeeds", without(&features.ParamsNeeds, "location"), capabilityOfParams},
	{"Lists", without(&features.Lists, "widgets"), probedList},
	{"Marks", without(&features.Marks, "widgets"), recognisedList},
	{"ModernCodes", without(&features.ModernCodes, "-32030"), modernError},
	{"ModernResultPaths", without(&features.ModernResultPaths, "region"), keysOfMeta},
}

func (f feature) check(t *testing.T) error {
	if err := f.try(t); err != nil {
		return fmt.Errorf("see %s in internal/protocol/features/lists_gen.go: %w", f.list, err)
	}
	return nil
}

func TestNewFeaturesWork(t *testing.T) {
	for _, f := range drilledFeatures {
		t.Run(f.list, func(t *testing.T) {
			if err := f.check(t); err != nil {
				t.Error(err)
			}
		})
	}
}

// The lists are variables, so taking an entry away needs no new build.
func TestDrillFailsWithoutEachList(t *testing.T) {
	for _, f := range drilledFeatures {
		t.Run(f.list, func(t *testing.T) {
			f.remove(t)
			err := f.check(t)
			if err == nil {
				t.Fatal("the drill passes without the entry")
			}
			t.Logf("%.200v", err)
		})
	}
}

func TestEveryListIsDrilled(t *testing.T) {
	for line := range strings.Lines(module{t, "../../.."}.read("internal/protocol/features/lists_gen.go")) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "var" && !slices.ContainsFunc(drilledFeatures, func(f feature) bool { return f.list == words[1] }) {
			t.Errorf("no feature depends on spec.%s", words[1])
		}
	}
}

func booleanCapability(t *testing.T) error {
	c := dial(t, serve(t, newRouter(t, nil)), nil, next)
	server, err := c.Connect(wiretest.Context(t))
	return errors.Join(
		want(text(server.Capabilities, err), `"search":true`),
		want(text(dispatch.Do(wiretest.Context(t), c, tables.Search, nil)), "drill"),
		want(findings(request("server/discover", ""), response(`"capabilities":{"search":false}`), request("search/run", "")), "needs the capability search"),
	)
}

func changeNotification(t *testing.T) error {
	ctx, r := wiretest.Context(t), newRouter(t, nil)
	url, filter, got := serve(t, r), mcptypes.SubscriptionFilter{WidgetsListChanged: new(true)}, make(chan string, 1)
	feed, err := dial(t, url, nil).Listen(ctx, filter, func(_ context.Context, method string, _ codec.Value) { got <- method })
	if err != nil {
		return err
	}
	defer feed.Close()
	older, err := dial(t, url, nil, eras.V20251125).Listen(ctx, filter, func(context.Context, string, codec.Value) {})
	if err != nil {
		return err
	}
	defer older.Close()
	if err := errors.Join(
		want(text(feed.Granted, nil), `{"widgetsListChanged":true}`),
		want(text(older.Granted, nil), `{}`),
		dispatch.Publish(ctx, r, tables.WidgetListChanged, nil),
		want(findings(`{"jsonrpc":"2.0","method":"notifications/widgets/list_changed"}`), "only on a subscription"),
	); err != nil {
		return err
	}
	select {
	case method := <-got:
		return want(method, tables.MethodWidgetListChanged)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func inputRequest(t *testing.T) error {
	return want(call(t, dial(t, serve(t, newRouter(t, nil)), nil), "rough"), "Faro")
}

func capabilityOfParams(t *testing.T) error {
	const asked = `"resultType":"input_required","inputRequests":{"a":{"method":"location/get","params":{"accuracy":"exact"}}}`
	return errors.Join(
		want(call(t, dial(t, serve(t, newRouter(t, nil)), nil), "exact"), "did not declare the capability location.exact"),
		want(findings(request("tools/call", `"name":"a",`), response(asked)), "needs the capability location.exact"),
	)
}

func probedList(t *testing.T) error {
	target, err := probe.NewTarget([]string{serve(t, newRouter(t, nil))}, nil)
	if err != nil {
		return err
	}
	report, err := probe.Run(wiretest.Context(t), target, probe.Options{Revisions: []eras.Revision{last, next}, Timeout: time.Minute})
	if err != nil {
		return err
	}
	return errors.Join(
		want(text(report.Matrix(), nil), `["widgets/list","-32601 (not-yet)","2 listed"]`),
		want(text(report.Findings, nil), "[]"),
	)
}

func recognisedList(*testing.T) error {
	return want(findings(response(`"resultType":"complete","gadgets":[]`)), "checked as the result of widgets/list")
}

// A server that refuses server/discover with a modern code is no legacy server.
func modernError(t *testing.T) error {
	r := newRouter(t, nil)
	dispatch.Handle(r, tables.Discover, func(context.Context, *dispatch.Call, *mcptypes.RequestParams) (*mcptypes.DiscoverResult, error) {
		return nil, dispatch.Errorf(tables.CodeRegionRequired, "name a region")
	})
	server, err := dial(t, serve(t, r), nil).Connect(wiretest.Context(t))
	return want(text(server.Revision, err), "name a region")
}

// Raw values have no type that would leave the new keys out for a legacy peer.
func keysOfMeta(t *testing.T) error {
	r := newRouter(t, nil)
	r.Fallback(func(_ context.Context, _ *dispatch.Call, params codec.Value) (codec.Value, error) {
		return new(dispatch.Raw(fmt.Sprintf(`{"resultType":"complete","got":%s,"_meta":{%q:"eu"}}`, text(params, nil), features.KeyRegion))), nil
	})
	params := new(dispatch.Raw(fmt.Sprintf(`{"_meta":{%q:"pt"}}`, features.KeyLocale)))
	return want(text(dial(t, serve(t, r), nil, eras.V20251125).Request(wiretest.Context(t), "x/echo", params)), `{"got":{}}`)
}

func TestNewContentReachesEveryRevision(t *testing.T) {
	url := serve(t, newRouter(t, nil))
	for _, rev := range eras.All() {
		block := `"text":"[video at a:b]"`
		if rev == next {
			block = `"type":"video"`
		}
		if err := want(call(t, dial(t, url, nil, rev), "film"), block); err != nil {
			t.Errorf("%s: %v", rev, err)
		}
	}
}
