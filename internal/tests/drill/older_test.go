//go:build drill

package drill

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/apps"
	"github.com/mcpwire/mcpwire/internal/tests/frozen/testdata/v1/parcels"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
)

type tracker struct{}

func (tracker) Track(context.Context, *dispatch.Call, *parcels.TrackParams) (*parcels.TrackResult, error) {
	return &parcels.TrackResult{State: "moving"}, nil
}

func TestOlderExtensionKeepsServing(t *testing.T) {
	table, err := tables.Core().With(parcels.Rows())
	if err != nil {
		t.Fatal(err)
	}
	r := newRouter(t, table)
	parcels.Register(r, tracker{})
	ctx, url, params := wiretest.Context(t), serve(t, r), &parcels.TrackParams{Code: "A"}
	newer := dial(t, url, nil, next)
	server, err := newer.Connect(ctx)
	if err := errors.Join(
		err,
		want(text(dispatch.Do(ctx, dial(t, url, table), parcels.Track, params)), "moving"),
		want(text(newer.Request(ctx, parcels.MethodTrack, nil)), "generate it again"),
		want(text(server.Capabilities.Extensions, nil), "null"),
	); err != nil {
		t.Error(err)
	}
}

func TestOlderToolKeepsServing(t *testing.T) {
	entry := func(members string) toolset.Entry {
		return toolset.Define[struct{}, string](`{"inputSchema":{"type":"object"},` + members + `}`).
			Handle(func(context.Context, *dispatch.Call, struct{}) (string, error) { return "done", nil })
	}
	set, err := toolset.New(entry(`"name":"older"`), entry(`"name":"newer","category":"a"`))
	if err != nil {
		t.Fatal(err)
	}
	var reports strings.Builder
	r := set.NewRouter(dispatch.Config{Info: info, Wire: dispatch.WireConfig{OnError: func(_ context.Context, err error) { reports.WriteString(err.Error()) }}})
	if err := errors.Join(r.Err(), want(reports.String(), `"older" is not served at `+string(next)), want(reports.String(), "category")); err != nil {
		t.Error(err)
	}
	url := serve(t, r)
	for _, rev := range eras.All() {
		c := dial(t, url, nil, rev)
		list := text(dispatch.Do(wiretest.Context(t), c, tables.ListTools, nil))
		if listed, served := strings.Contains(list, "older"), strings.Contains(call(t, c, "older"), "done"); listed != (rev != next) || served != listed {
			t.Errorf("at %s the older tool is listed: %v, and served: %v", rev, listed, served)
		}
		if err := errors.Join(want(list, "newer"), want(call(t, c, "newer"), "done")); err != nil {
			t.Errorf("%s: %v", rev, err)
		}
	}
}

func TestOlderViewKeepsItsMeta(t *testing.T) {
	meta, err := (&apps.ToolMeta{ResourceURI: new("ui://a")}).Meta(new(mcptypes.MetaObject))
	if err := errors.Join(err, want(text(apps.ToolMetaOf(meta)), "ui://a")); err != nil {
		t.Error(err)
	}
}
