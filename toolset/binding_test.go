package toolset_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/toolset"
)

// echo serves a tool whose output is its arguments as Go prints them.
func echo[In any](schema string) toolset.Entry {
	return toolset.Define[In, string](`{"name":"t","inputSchema":` + schema + `}`).Handle(func(_ context.Context, _ *dispatch.Call, args In) (string, error) {
		return fmt.Sprintf("%+v", args), nil
	})
}

func giving[Out any](schema string, out Out) toolset.Entry {
	return toolset.Define[struct{}, Out](`{"name":"t","inputSchema":{"type":"object"},"outputSchema":` + schema + `}`).Handle(
		func(context.Context, *dispatch.Call, struct{}) (Out, error) { return out, nil })
}

func setOf(t *testing.T, entries ...toolset.Entry) *toolset.Set {
	t.Helper()
	set, err := toolset.New(entries...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func wantAnswer(t *testing.T, e toolset.Entry, arguments, want string) {
	t.Helper()
	c := wiretest.Dial(setOf(t, e).NewRouter(dispatch.Config{Wire: dispatch.WireConfig{OnError: func(context.Context, error) {}}}))
	defer c.Close()
	if result, err := callRaw(t, c, "t", arguments); err != nil || text(result) != want {
		t.Errorf("%s: got %s, %v; want %s", arguments, text(result), err, want)
	}
}

func TestFieldsTakeTheSchemasSpelling(t *testing.T) {
	type purge struct{ DryRun bool }
	const dryRun = `{"type":"object","properties":{"dryRun":{"type":"boolean"}}}`
	wantAnswer(t, echo[purge](dryRun), `{"dryRun":true}`, "{DryRun:true}")
	wantAnswer(t, echo[purge](dryRun), `{"dryRun":true,"DryRun":false,"DRYRUN":false}`, "{DryRun:true}") // only the first was validated
	wantAnswer(t, echo[purge](`{"type":"object","required":["dry_run"]}`), `{"dry_run":true}`, "{DryRun:true}")
	wantAnswer(t, echo[purge](`{"type":"object"}`), `{"DryRun":true}`, "{DryRun:true}")
	wantAnswer(t, echo[purge](`{"type":"object","properties":{"dryRun":{},"DryRun":{}}}`), `{"DryRun":false,"dryRun":true}`, "{DryRun:false}")

	type tree struct {
		purge
		Kids  []tree
		ByKey map[string]purge
		Maybe toolset.Nullable[purge]
	}
	const nested = `{"type":"object","allOf":[{"$ref":"#/$defs/p"}],"$defs":{"p":` + dryRun + `},"properties":{"kids":{"items":{"$ref":"#"}},
		"byKey":{"additionalProperties":{"$ref":"#/$defs/p"}},"maybe":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/p"}]}}}`
	both := toolset.Define[tree, tree](`{"name":"t","inputSchema":` + nested + `,"outputSchema":` + nested + `}`)
	entry := both.Handle(func(_ context.Context, _ *dispatch.Call, args tree) (tree, error) { return args, nil })
	const whole = `{"dryRun":true,"kids":[{"dryRun":true,"kids":[],"byKey":{},"maybe":null}],"byKey":{"a":{"dryRun":true}},"maybe":{"dryRun":true}}`
	wantAnswer(t, entry, whole, whole)

	c := connect(setOf(t, entry))
	defer c.Close()
	if got, err := both.Call(t.Context(), c, tree{Maybe: toolset.Some(purge{true})}); err != nil || !got.Maybe.Value().DryRun {
		t.Errorf("a typed call: got %+v, %v", got, err)
	}
}

// A client that shares the server's struct may write it with encoding/json.
func TestFieldsKeepTheirGoSpelling(t *testing.T) {
	type purge struct {
		DryRun bool
		Steps  []struct{ Limit int }
	}
	entry := echo[purge](`{"type":"object","properties":{"dryRun":{"type":"boolean"},"steps":{"items":{"properties":{"limit":{"type":"integer","maximum":9}}}}}}`)
	wantAnswer(t, entry, ` { "DryRun" : true , "Steps" : [ { "Limit" : 9 } , { "limit" : 1 } ] } `, "{DryRun:true Steps:[{Limit:9} {Limit:1}]}")
	wantAnswer(t, entry, `{"DryRun":true,"dryRun":false,"STEPS":[{}]}`, "{DryRun:false Steps:[]}")

	c := connect(setOf(t, entry))
	defer c.Close()
	if result, err := callRaw(t, c, "t", `{"steps":[{"Limit":10}]}`); err != nil || !result.GetIsError() || !strings.Contains(text(result), "/steps/0/limit") {
		t.Errorf("got %s, %v; want the schema's maximum to hold", text(result), err)
	}
}

func TestOutputKeepsItsGoSpelling(t *testing.T) {
	const schema = `{"type":"object","properties":{"done":{"type":"boolean"}}}`
	c := connect(setOf(t, giving(schema, map[string]bool{"Done": true})))
	defer c.Close()
	tool := toolset.Define[struct{}, struct{ Done bool }](`{"name":"t","inputSchema":{"type":"object"},"outputSchema":` + schema + `}`)
	if got, err := tool.Call(t.Context(), c, struct{}{}); err != nil || !got.Done {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNilIsEmptyWhereNullIsRefused(t *testing.T) {
	type out struct {
		List   []int          `json:"list"`
		Lists  [][]int        `json:"lists"`
		Map    map[string]int `json:"map"`
		Bytes  []byte         `json:"bytes"`
		Absent *int           `json:"absent"`
		Null   []int          `json:"null"`
	}
	const schema = `{"type":"object","properties":{"list":{"type":"array"},"lists":{"items":{"type":"array"}},"map":{"type":"object"},
		"bytes":{"type":"string"},"absent":{"type":"integer"},"null":{"type":["array","null"]}}}`
	wantAnswer(t, giving(schema, out{Lists: [][]int{nil, {1}}}), ``, `{"list":[],"lists":[[],[1]],"map":{},"bytes":"","null":null}`)
	wantAnswer(t, giving(schema, map[string]any{"list": []int(nil), "other\"": nil}), ``, `{"list":[],"other\"":null}`)
	wantAnswer(t, giving(`{"type":"array"}`, []string(nil)), ``, `[]`)
}

func TestMismatchesAreReported(t *testing.T) {
	type args struct {
		Count int       `json:"count"`
		Limit int       `json:"limit,omitempty"`
		When  time.Time `json:"when"`
	}
	const properties = `"count":{"type":"integer"},"limit":{"type":"integer"},"when":{"type":"string"}`
	object := func(properties string) string { return `{"type":"object","properties":{` + properties + `}}` }
	for _, c := range []struct {
		entry toolset.Entry
		want  string
	}{
		{echo[args](object(properties)), ""},
		{echo[args](`{"type":"object"}`), ""},
		{echo[map[string]any](object(properties)), ""},
		{giving(object(properties), args{}), ""},
		{giving(object(properties), new(mcptypes.CallToolResult)), ""},
		{giving(`{"type":"number"}`, 1), ""},
		{echo[args](object(properties + `,"force":{}`)), `inputSchema of the tool "t": toolset_test.args has no field for /force`},
		{echo[args](object(`"count":{},"when":{}`)), "the schema has no /limit for the field Limit"},
		{echo[args](object(`"count":{"type":"number"},"limit":{},"when":{}`)), "/count may be a fraction, which int cannot hold"},
		{echo[map[string][]string](object(`"a":{"items":{"type":["string","boolean"]}}`)), "/a/* may be a boolean, which string cannot hold"},
		{giving(`{"type":"object"}`, []int{}), `outputSchema of the tool "t": the whole must be an object`},
		{giving(`{"required":["limit"]}`, args{}), "/limit is required, but the field Limit"},
	} {
		var reported []string
		setOf(t, c.entry).NewRouter(dispatch.Config{Wire: dispatch.WireConfig{OnError: func(_ context.Context, err error) { reported = append(reported, err.Error()) }}})
		if got := strings.Join(reported, "\n"); !strings.Contains(got, c.want) || len(reported) != min(len(c.want), 1) {
			t.Errorf("got %q, want only %q", got, c.want)
		}
	}
}

func TestAValueThatItsTypeRefusesIsNamed(t *testing.T) {
	type slot struct {
		Room string     `json:"room"`
		From *time.Time `json:"from"`
	}
	e := echo[map[string][]slot](`{"type":"object"}`)
	wantAnswer(t, e, `{"a/b":[{"room":"x","other":[1],"from":null},{"from":"2026-01-02T03:04:05Z"},{"from":"soon"}]}`,
		`invalid arguments for the tool "t": /a~1b/2/from: `+new(time.Time).UnmarshalText([]byte("soon")).Error())
}
