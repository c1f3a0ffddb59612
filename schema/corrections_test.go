package schema_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/schema"
)

func parse(t *testing.T, text string) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func TestCorrectionsHold(t *testing.T) {
	const (
		failure = `"error":{"code":1,"message":"m"}`
		modern  = "2026-07-28"
	)
	completion := func(n int) string {
		return `{"resultType":"complete","completion":{"values":["v"` + strings.Repeat(`,"v"`, n-1) + `]}}`
	}
	tests := []struct{ erratum, since, definition, good, bad string }{
		{"E1", "2025-06-18", "ElicitResult", `{"action":"accept","content":{"n":1.5}}`, `{"action":"accept","content":{"n":null}}`},
		{"E2", modern, "JSONObject", `{"a":0.9,"b":[null]}`, `[]`},
		{"E3", "", "ProgressNotificationParams", `{"progressToken":1,"progress":1,"_meta":{}}`, `{"progressToken":1,"progress":1,"_meta":5}`},
		{"E4", "", "JSONRPCMessage", `{"jsonrpc":"2.0",` + failure + `}`, `{"jsonrpc":"2.0","result":{"resultType":"complete"}}`},
		{"E5", "", "JSONRPCMessage", `{"jsonrpc":"2.0","id":null,` + failure + `}`, `{"jsonrpc":"2.0","id":true,` + failure + `}`},
		{"E6", modern, "EmptyResult", `{"resultType":"complete"}`, `{"resultType":"banana"}`},
		{"E7", modern, "InputRequiredResult", `{"resultType":"input_required","requestState":""}`, `{"resultType":"input_required"}`},
		{"E8", modern, "CallToolResultResponse",
			`{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","content":[]}}`,
			`{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","content":7,"requestState":""}}`},
		{"E10", "", "JSONRPCMessage", `{"jsonrpc":"2.0","method":"m"}`, `{"jsonrpc":"2.0","method":"m","id":null}`},
		{"E10", "", "JSONRPCMessage", `{"jsonrpc":"2.0","method":"m","id":1}`, `[]`},
		{"E10", "", "JSONRPCMessage",
			`{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete"}}`,
			`{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete"},` + failure + `}`},
		{"E11", "", "CompleteResult", completion(100), completion(101)},
		{"E13", "2025-06-18", "PrimitiveSchemaDefinition", `{"type":"string","enum":["a"]}`, `{"type":"string","enum":5}`},
		{"E20", modern, "InputResponses", `{"k":{"unasked":true}}`, `{"k":5}`},
		{"E21", "", "EmbeddedResource",
			`{"type":"resource","resource":{"uri":"a:b","text":"t","blob":5}}`,
			`{"type":"resource","resource":{"uri":"a:b","text":5,"blob":""}}`},
	}
	for _, revision := range schema.Revisions() {
		doc := open(t, revision)
		for _, test := range tests {
			if revision < test.since {
				continue
			}
			definition := doc.compile(t, test.definition)
			if err := definition.Validate(parse(t, test.good)); err != nil {
				t.Errorf("%s at %s: %s is refused: %v", test.erratum, revision, test.good, err)
			}
			if definition.Validate(parse(t, test.bad)) == nil {
				t.Errorf("%s at %s: %s is accepted", test.erratum, revision, test.bad)
			}
		}
	}
}

func TestAFormFieldMatchesOneArm(t *testing.T) {
	const options = `[{"const":"a","title":"A"}]`
	fields := []string{
		`{"type":"string"}`,
		`{"type":"string","enumNames":["A"]}`,
		`{"type":"string","enum":["a"]}`,
		`{"type":"string","enum":["a"],"enumNames":["A"]}`,
		`{"type":"string","oneOf":` + options + `}`,
		`{"type":"string","enum":["a"],"enumNames":["A"],"oneOf":` + options + `}`,
	}
	lists := []string{
		`{"type":"array","items":{"type":"string","enum":["a"]}}`,
		`{"type":"array","items":{"type":"string","enum":["a"],"anyOf":` + options + `}}`,
	}
	for _, revision := range schema.Revisions() {
		if revision < "2025-06-18" {
			continue
		}
		if revision == "2025-11-25" {
			fields = append(fields, lists...)
		}
		arms := open(t, revision).compile(t, "PrimitiveSchemaDefinition").AnyOf
		for _, field := range fields {
			matches := 0
			for _, arm := range arms {
				if arm.Validate(parse(t, field)) == nil {
					matches++
				}
			}
			if matches != 1 {
				t.Errorf("%s: %s matches %d arms, want 1", revision, field, matches)
			}
		}
	}
}
