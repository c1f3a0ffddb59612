package dispatch_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func decoded[T any](text string) *T {
	v := new(T)
	return must(v, json.Unmarshal([]byte(text), v))
}

func formOf(schema string) *mcptypes.ElicitRequestFormParams {
	return decoded[mcptypes.ElicitRequestFormParams](`{"message":"?","requestedSchema":{"type":"object",` + schema + `}}`)
}

func TestEachKindOfFieldIsChecked(t *testing.T) {
	const options = `[{"const":"a","title":"A"},{"const":"b","title":"B"}]`
	for _, c := range []struct{ field, good, bad string }{
		{`"type":"boolean"`, `true false`, `"true" 1`},
		{`"type":"number","minimum":0.5,"maximum":2`, `0.5 1 2`, `0 2.5 "1" true`},
		{`"type":"integer"`, `-3 1.0 1e2`, `1.5 "1"`},
		{`"type":"string","minLength":2,"maxLength":3`, `"éé" "😀😀😀"`, `"é" "abcd" 12 ["ab"]`},
		{`"type":"string","pattern":"^[a-z]+$"`, `"abc"`, `"ab1" ""`},
		{`"type":"string","pattern":"(?=beyond regexp)"`, `"x"`, `1`},
		{`"type":"string","format":"email"`, `"a@example.com"`, `"a" "@b" "a@" "a\n@b"`},
		{`"type":"string","format":"uri"`, `"urn:x" "https://example.com/a"`, `"a/b" ""`},
		{`"type":"string","format":"date"`, `"2024-02-29"`, `"2023-02-29" "1/2/2024"`},
		{`"type":"string","format":"date-time"`, `"2024-02-29t10:00:00.5z" "2024-02-29T10:00:00+01:00"`, `"2024-02-29"`},
		{`"type":"string","enum":["a","b"]`, `"a" "b"`, `"c" "" ["a"] 0`},
		{`"type":"string","enum":["a"],"enumNames":["A"]`, `"a"`, `"A"`},
		{`"type":"string","oneOf":` + options, `"b"`, `"B"`},
		{`"type":"array","items":{"type":"string","enum":["a","b"]},"minItems":1`, `["a"] ["b","a"]`, `[] ["a","c"] "a"`},
		{`"type":"array","items":{"anyOf":` + options + `},"maxItems":1`, `[] ["b"]`, `["a","b"] ["A"]`},
	} {
		form := formOf(`"properties":{"f":{` + c.field + `}}`)
		for values, valid := range map[string]bool{c.good: true, c.bad: false} {
			for value := range strings.FieldsSeq(values) {
				err := dispatch.CheckAnswer(form, decoded[mcptypes.ElicitResult](`{"action":"accept","content":{"f":`+value+`}}`))
				if (err == nil) != valid {
					t.Errorf("%s for {%s}: got %v", value, c.field, err)
				}
			}
		}
	}
}

func TestWhichFieldsAnAnswerHas(t *testing.T) {
	const schema = `"properties":{"f":{"type":"boolean"}},"required":["f"]`
	answer := decoded[mcptypes.ElicitResult]
	wantCode(t, dispatch.CheckAnswer(formOf(schema), answer(`{"action":"accept"}`)), -32602, `the field "f" is required`)
	more := answer(`{"action":"accept","content":{"f":true,"g":1}}`)
	wantEqual(t, dispatch.CheckAnswer(formOf(schema), more), nil)
	wantCode(t, dispatch.CheckAnswer(formOf(schema+`,"additionalProperties":false`), more), -32602, `the field "g" was not asked for`)

	declined := answer(`{"action":"decline","content":{"f":"unchecked"}}`)
	wantEqual(t, dispatch.CheckAnswer(formOf(schema), declined), nil)
	wantEqual(t, len(declined.Content), 0)
}

func TestAHandlerNeverGetsWhatItDidNotOffer(t *testing.T) {
	form := formOf(`"properties":{"value":{"type":"string","enum":["DEV"]}}`)
	r := newRouter(t, dispatch.Config{}, func(ctx context.Context, c *dispatch.Call, p *toolParams) (_ *toolResult, err error) {
		switch p.Name {
		case "typed":
			_, err = c.Elicit("k", form)
		case "untyped":
			_, err = c.Ask("k", tables.MethodElicit, form)
		case "direct":
			_, err = c.Request(ctx, tables.MethodElicit, form)
		}
		return says("taken"), err
	})
	everywhere(t, eras.V20250618, func(t *testing.T, s setting) {
		c, _ := s.dial(t, r, dispatch.ClientConfig{})
		dispatch.Answer(c, tables.Elicit, echoForm) // which answers "?"
		for _, way := range []string{"typed", "untyped", "direct"} {
			if way != "direct" || !s.modern() {
				_, err := callTool(t.Context(), c, way)
				wantCode(t, err, -32602, `the field "value" must be one of "DEV"`)
			}
		}
	})
}

func TestARevisionWithoutElicitationIsNotTheClientsFault(t *testing.T) {
	r := newRouter(t, dispatch.Config{}, func(ctx context.Context, c *dispatch.Call, p *toolParams) (_ *toolResult, err error) {
		switch p.Name {
		case "form":
			_, err = c.Elicit("k", form("?"))
		case "direct":
			_, err = dispatch.Do(ctx, c, tables.Elicit, form("?"))
		case "untyped":
			_, err = c.Ask("k", tables.MethodElicit, form("?"))
		case "url":
			_, err = c.Elicit("k", &mcptypes.ElicitRequestURLParams{URL: "https://example.com"})
		}
		return nil, err
	})
	for _, c := range []struct {
		rev        eras.Revision
		tool, want string
	}{
		{oldest, "form", `-32603,"message":"method \"elicitation/create\" is not available at 2024-11-05`},
		{eras.V20250326, "direct", "is not available at 2025-03-26"},
		{eras.V20250326, "untyped", "no input request at 2025-03-26"},
		{eras.V20250618, "url", "elicitation.url is not available at 2025-06-18: it arrives in 2025-11-25"},
		{eras.V20250618, "form", "the client did not declare the capability elicitation"},
	} {
		if got := newScript(t, r, sessionAt(c.rev)).serve(request("tools/call", `"name":"`+c.tool+`"`)).Frame; !strings.Contains(string(got), c.want) {
			t.Errorf("%s at %s: got %s, want %s", c.tool, c.rev, got, c.want)
		}
	}
}
