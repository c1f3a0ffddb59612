package codec_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func extra(name, value string) (x codec.Extra) {
	x.Set(name, json.RawMessage(value))
	return x
}

func TestConversions(t *testing.T) {
	for _, c := range []struct {
		from, to                eras.Revision
		definition, input, want string
	}{
		{legacy, legacy, "Root", "{ \"uri\" : \"a\",\r\n \"x\": [ 1.50 , \"a b\" ] }", `{"uri":"a","x":[1.50,"a b"]}`},
		{legacy, legacy, "Root", `{"uri":"\ud83d\ude00 \ud83d \/\u0000\b<é>"}`, `{"uri":"😀 � /\u0000\u0008<é>"}`},
		{legacy, legacy, "TaskMetadata", `{"ttl":-92233720368547758.08e2}`, `{"ttl":-9223372036854775808}`},
		{legacy, legacy, "ProgressNotificationParams", `{"progressToken":1,"progress":9007199254740993,"total":1e999}`,
			`{"progress":9007199254740993,"progressToken":1,"total":1e999}`},
		{legacy, legacy, "Annotations", `{"priority":0.99999999999999999999}`, `{"priority":0.99999999999999999999}`},
		{legacy, legacy, "ElicitResult", `{"action":"accept","content":{"b":["\u0061"],"a":12345678901234567891,"c":2.0}}`,
			`{"action":"accept","content":{"a":12345678901234567891,"b":["a"],"c":2}}`},
		{legacy, legacy, "SamplingMessage", `{"role":"user","content":[{"text":"a","type":"text"}]}`, `{"content":{"type":"text","text":"a"},"role":"user"}`},
		{legacy, legacy, "ContentBlock", `{"text":"\"type\":\\","x":{"type":"image"},"t\u0079pe":"te\u0078t"}`, `{"type":"text","text":"\"type\":\\","x":{"type":"image"}}`},
		{legacy, legacy, "ReadResourceResult", `{"contents":[{"blob":"","uri":"a","text":"t"}]}`, `{"contents":[{"text":"t","uri":"a","blob":""}]}`},
		{legacy, middle, "PrimitiveSchemaDefinition", `{"type":"string","enum":["a"],"default":"a"}`, `{"type":"string","enum":["a"]}`},
		{modern, legacy, "Tool", `{"name":"a","inputSchema":{"type":"object","properties":{"p":false,"q":{"const":true},"r":true}}}`,
			`{"name":"a","inputSchema":{"type":"object","properties":{"p":{"not":{}},"q":{"const":true},"r":{}}}}`},
		{modern, modern, "InputRequest", `{"jsonrpc":"2.0","id":4,"method":"roots/list"}`, `{"method":"roots/list","jsonrpc":"2.0","id":4}`},
	} {
		v := empty(t, c.from, c.definition)
		if err := codec.Unmarshal(c.from, []byte(c.input), v); err != nil {
			t.Errorf("%s: %v", c.input, err)
		} else if got, err := codec.Marshal(c.to, v); string(got) != c.want {
			t.Errorf("%s:\n got %s, %v\nwant %s", c.input, got, err, c.want)
		}
	}
}

func TestZeroValuesAndBrokenText(t *testing.T) {
	for want, v := range map[string]codec.Value{
		`{"tools":[]}`: new(mcptypes.ListToolsResult),
		`{"type":"tool_use","id":"","name":"","input":{}}`:                              new(mcptypes.ToolUseContent),
		`{"type":"object","properties":{}}`:                                             new(mcptypes.RequestedSchema),
		`{"uri":"a long caf� name"}`:                                                    &mcptypes.Root{URI: "a long caf\xe9 name"},
		`{"createdAt":"","lastUpdatedAt":"","taskId":"","status":"working","ttl":null}`: &mcptypes.Task{Status: mcptypes.TaskStatusWorking},
	} {
		if got, err := codec.Marshal(legacy, v); string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestEncodingRefusals(t *testing.T) {
	type blocks = []mcptypes.ContentBlock
	text := new(mcptypes.TextContent)
	for _, c := range []struct {
		rev     eras.Revision
		v       codec.Value
		cause   codec.Cause
		message string
	}{
		{legacy, nil, codec.CauseMissing, "at the top level: expected a value, found nil"},
		{first, new(mcptypes.AudioContent), codec.CauseUnsupported, "at the top level: expected a type that this revision has"},
		{first, &mcptypes.CallToolResult{Content: blocks{text, new(mcptypes.AudioContent)}}, codec.CauseUnsupported, "at /content/1: expected a form of ContentBlock that this revision has, found AudioContent"},
		{legacy, &mcptypes.CallToolResult{Content: blocks{nil}}, codec.CauseMissing, "at /content/0:"},
		{legacy, &mcptypes.CallToolResult{Content: blocks{(*mcptypes.TextContent)(nil)}}, codec.CauseMissing, "at /content/0:"},
		{legacy, &mcptypes.CallToolResult{Content: blocks{&mcptypes.UnknownArm{Raw: []byte(`{}`)}}}, codec.CauseUnsupported, "at /content/0:"},
		{legacy, &mcptypes.CallToolResult{StructuredContent: []byte(`{"a": [1,`)}, codec.CauseSyntax, "at /structuredContent/a/1:"},
		{legacy, &mcptypes.CallToolResult{StructuredContent: []byte(`{},"isError":true`)}, codec.CauseSyntax, "at /structuredContent:"},
		{legacy, &mcptypes.Tool{Name: "a"}, codec.CauseMissing, "at /inputSchema:"},
		{modern, &mcptypes.CallToolRequestParams{Name: "a"}, codec.CauseMissing, "at /_meta:"},
		{modern, &mcptypes.ListToolsResult{TTLMs: new(int64(-1))}, codec.CauseInvalid, "at /ttlMs: expected at least 0, found -1"},
		{modern, new(mcptypes.InputRequiredResult), codec.CauseMissing, "at the top level: expected the member"},
		{middle, &mcptypes.CreateMessageRequestParams{Tools: []mcptypes.Tool{}}, codec.CauseUnsupported, "at /tools:"},
		{middle, &mcptypes.SamplingMessage{Content: []mcptypes.SamplingMessageContentBlock{text, text}}, codec.CauseUnsupported, "at /content: expected exactly one item"},
		{legacy, &mcptypes.PromptMessage{Content: text}, codec.CauseInvalid, `at /role: expected "assistant" or "user", found ""`},
		{legacy, &mcptypes.Annotations{Priority: new(math.NaN())}, codec.CauseInvalid, "at /priority: expected a finite number"},
		{legacy, &mcptypes.Root{Extra: extra("name", `"a"`)}, codec.CauseDuplicate, "at /name: expected the value in its own field of Root"},
		{legacy, &mcptypes.ElicitRequestFormParams{Mode: new("url")}, codec.CauseInvalid, `at /mode: expected "form"`},
		{legacy, &mcptypes.EmbeddedResource{Resource: &mcptypes.BlobResourceContents{Extra: extra("text", "5")}}, codec.CauseInvalid, "at /resource/text: expected a string"},
		{middle, &mcptypes.ElicitResult{Action: "accept", Content: map[string]mcptypes.ElicitValue{"k": mcptypes.StringsElicitValue(nil)}}, codec.CauseInvalid, "at /content/k:"},
	} {
		got, err := codec.Append([]byte(`["kept",`), c.rev, c.v)
		wantError(t, err, c.cause, c.message)
		if string(got) != `["kept",` {
			t.Errorf("%s: the buffer became %s", c.message, got)
		}
	}
}

func TestKeptDigitsFollowTheField(t *testing.T) {
	var a mcptypes.Annotations
	if err := codec.Unmarshal(legacy, []byte(`{"priority":0.10000000000000000001}`), &a); err != nil {
		t.Fatal(err)
	}
	*a.Priority = 0.5
	if got, err := codec.Marshal(legacy, &a); string(got) != `{"priority":0.5}` || a.Extra.Len() != 0 {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestExtraIsAValue(t *testing.T) {
	original := extra("a", "1")
	copied := original
	copied.Set("a", []byte("2"))
	copied.Set("b", []byte("3"))
	copied.Delete("a")
	if !original.Equal(extra("a", "1")) || !copied.Equal(extra("b", "3")) {
		t.Errorf("original has a=%s; copy has a=%s b=%s", original.Get("a"), copied.Get("a"), copied.Get("b"))
	}
}

// The stored texts are a promise: every later release must read them whole.
func TestStoredForm(t *testing.T) {
	for stored, v := range map[string]codec.Value{
		`{"tools":[{"name":"a","inputSchema":{"type":"object"},"execution":{},"title":"A"}],"ttlMs":5,"x":1}`:   new(mcptypes.ListToolsResult),
		`{"content":[{"type":"audio","data":"","mimeType":""},{"type":"smell"},null],"structuredContent":null}`: new(mcptypes.CallToolResult),
		`{"resultType":"complete","capabilities":{},"supportedVersions":[]}`:                                    new(mcptypes.DiscoverResult),
		`{"content":{"type":"text","text":""},"role":""}`:                                                       new(mcptypes.PromptMessage),
	} {
		if err := json.Unmarshal([]byte(stored), v); err != nil {
			t.Errorf("%s: %v", stored, err)
		} else if got, err := json.Marshal(v); string(got) != stored {
			t.Errorf("got %s, %v\nwant %s", got, err, stored)
		}
	}
}

func TestBase64(t *testing.T) {
	for _, b := range []codec.Base64{codec.EncodeBase64([]byte("hi")), "aGk"} {
		if data, err := b.Decode(); string(data) != "hi" {
			t.Errorf("%s gave %q, %v", b, data, err)
		}
	}
	if data, err := codec.Base64("a!").Decode(); err == nil {
		t.Errorf("broken base64 gave %q", data)
	}
}
