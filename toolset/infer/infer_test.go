package infer_test

import (
	"bytes"
	"context"
	"encoding/json"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

type level string

func (level) JSONSchema() string { return `{"type":"string","enum":["low","high"]}` }

type Inner struct {
	N uint8 `json:"n"`
}

type base struct {
	ID int64 `json:"id,string"`
}

type everything struct {
	base
	Inner  `json:"inner"`
	Name   string                  `json:"name" jsonschema:"a=b is fine"`
	Tags   []string                `json:"tags"`
	Pair   [2]*Inner               `json:"pair,omitzero"`
	Limit  *int                    `json:"limit"`
	Level  level                   `json:"level,omitempty"`
	Owner  toolset.Nullable[[]int] `json:"owner,omitzero"`
	When   time.Time               `json:"when,omitzero"`
	Addr   netip.Addr              `json:"addr,omitzero"`
	Big    *big.Int                `json:"big"`
	Data   []byte                  `json:"data"`
	Raw    json.RawMessage         `json:"raw,omitempty"`
	Any    []any                   `json:"any,omitempty"`
	Free   map[string]any          `json:"free"`
	Counts map[string]float64      `json:"counts,omitempty"`
	Skip   func()                  `json:"-"`
}

func TestSchemas(t *testing.T) {
	const inner = `{"type":"object","properties":{"n":{"type":"integer","minimum":0,"maximum":255}},"required":["n"],"additionalProperties":false}`
	const want = `{"type":"object","properties":{"id":{"type":"string"},"inner":` + inner + `,"name":{"type":"string","description":"a=b is fine"},` +
		`"tags":{"type":"array","items":{"type":"string"}},"pair":{"type":"array","items":` + inner + `,"minItems":2,"maxItems":2},` +
		`"limit":{"type":"integer"},"level":{"type":"string","enum":["low","high"]},` +
		`"owner":{"anyOf":[{"type":"array","items":{"type":"integer"}},{"type":"null"}]},"when":{"type":"string","format":"date-time"},` +
		`"addr":{"type":"string"},"big":{"type":"integer"},"data":{"type":"string","contentEncoding":"base64"},"raw":{"description":"Any JSON value."},` +
		`"any":{"type":"array","items":{"description":"Any JSON value."}},"free":{"type":"object"},"counts":{"type":"object","additionalProperties":{"type":"number"}}},` +
		`"required":["id","inner","name","tags","data","free"],"additionalProperties":false}`
	definition, err := infer.Define[everything, everything](mcptypes.Tool{Name: "t"}).Definition()
	if err != nil || string(definition.InputSchema) != want || string(definition.OutputSchema) != want {
		t.Errorf("got  %s, %v\nwant %s", definition.InputSchema, err, want)
	}
	definition, err = infer.Define[struct{}, string](mcptypes.Tool{Name: "t"}).Definition()
	if err != nil || string(definition.InputSchema) != `{"type":"object","properties":{},"additionalProperties":false}` || definition.OutputSchema != nil {
		t.Errorf("no arguments and text: got %s and %s, %v", definition.InputSchema, definition.OutputSchema, err)
	}
}

func TestValuesFitTheirSchemas(t *testing.T) {
	same := infer.Define[everything, everything](mcptypes.Tool{Name: "same"})
	router := dispatch.NewRouter(nil, dispatch.Config{})
	set := toolset.Register(router, same.Handle(func(_ context.Context, _ *dispatch.Call, e everything) (everything, error) { return e, nil }))
	if warnings := set.Warnings(); warnings != nil {
		t.Error(warnings)
	}
	full := everything{
		base: base{7}, Tags: []string{"a"}, Pair: [2]*Inner{{1}, {2}}, Limit: new(0), Level: "low", Owner: toolset.Null[[]int](),
		When: time.Unix(0, 0).UTC(), Addr: netip.IPv6Loopback(), Big: big.NewInt(9), Data: []byte{1}, Raw: []byte(`[null]`),
		Any: []any{nil, "x"}, Free: map[string]any{"k": nil}, Counts: map[string]float64{"k": 0.5},
	}
	wiretest.AtEachRevision(t, router, func(t *testing.T, _ eras.Revision, c *dispatch.Client) {
		if got, err := same.Call(t.Context(), c, everything{}); err != nil || got.Tags == nil || got.Limit != nil {
			t.Errorf("the zero value: got %+v, %v", got, err)
		}
		got, err := same.Call(t.Context(), c, full)
		gotText, _ := json.Marshal(got)
		if wantText, _ := json.Marshal(full); err != nil || !bytes.Equal(gotText, wantText) {
			t.Errorf("got %s, %v; want %s", gotText, err, wantText)
		}
	})
}

type node struct {
	Kids []node                  `json:"kids"`
	Next toolset.Nullable[*node] `json:"next,omitzero"`
}

type outline map[string]outline

// count is a number in JSON, though it is a text marshaler too.
type count struct{ big.Int }

func TestRecursiveTypesAndOtherKeys(t *testing.T) {
	type forest struct {
		Trees   map[int]node          `json:"trees"`
		First   *node                 `json:"first" jsonschema:"The oldest."`
		Outline outline               `json:"outline"`
		Hosts   map[netip.Addr]*count `json:"hosts"`
	}
	nodeAt := func(ref string) string {
		return `{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"` + ref + `"}},"next":{"anyOf":[{"$ref":"` + ref + `"},{"type":"null"}]}},` +
			`"required":["kids"],"additionalProperties":false}`
	}
	tool := infer.Define[forest, *node](mcptypes.Tool{Name: "t"})
	definition, err := tool.Definition()
	if err != nil || string(definition.OutputSchema) != nodeAt("#") || !strings.Contains(string(definition.InputSchema), `"node":`+nodeAt("#/$defs/node")) {
		t.Fatalf("got %s and %s, %v", definition.InputSchema, definition.OutputSchema, err)
	}
	router := dispatch.NewRouter(nil, dispatch.Config{})
	set := toolset.Register(router, tool.Handle(func(_ context.Context, _ *dispatch.Call, f forest) (*node, error) { return new(f.Trees[-1]), nil }))
	if warnings := set.Warnings(); warnings != nil {
		t.Error(warnings)
	}
	c := wiretest.Dial(router)
	defer c.Close()
	got, err := tool.Call(t.Context(), c, forest{
		Trees:   map[int]node{-1: {Kids: []node{{Next: toolset.Some(&node{})}}}},
		Outline: outline{"a": {"b": nil}},
		Hosts:   map[netip.Addr]*count{netip.IPv6Loopback(): {}},
	})
	if err != nil || got.Kids[0].Next.Value().Kids == nil {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = toolset.Define[json.RawMessage, string](`{"name":"t","inputSchema":{"type":"object"}}`).Call(t.Context(), c, []byte(`{"trees":{"01":{"kids":[]}},"outline":{},"hosts":{}}`))
	if err == nil || !strings.Contains(err.Error(), "invalid arguments") {
		t.Errorf("a second spelling of a key: got %v", err)
	}
}

func entryOf[In, Out any]() toolset.Entry {
	return infer.Func("t", "", func(context.Context, *dispatch.Call, In) (out Out, _ error) { return })
}

func TestTypesWithNoSchema(t *testing.T) {
	for want, entry := range map[string]toolset.Entry{
		`arguments of the tool "t": int is not a JSON object`: entryOf[int, string](),
		"the keys of map[float64]int cannot":                  entryOf[map[float64]int, string](),
		`output of the tool "t": the field C of`:              entryOf[struct{}, struct{ C chan int }](),
	} {
		if _, err := toolset.New(entry); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
