package mcptypes_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func TestDowngrade(t *testing.T) {
	const audio, text = `{"type":"audio","data":"","mimeType":"audio/ogg"}`, `{"type":"text","text":"a"}`
	for _, c := range []struct {
		to                       eras.Revision
		definition, stored, want string
		pointers                 []string
	}{
		{eras.V20250326, "CallToolResult", `{"content":[` + audio + `]}`, `{"content":[` + audio + `]}`, nil},
		{eras.V20241105, "CallToolResult", `{"content":[` + audio + `,{"type":"resource_link","name":"n","uri":"u:1"},{"type":"smell"}]}`,
			`{"content":[{"type":"text","text":"[audio of type audio/ogg was left out]"},{"type":"text","text":"n <u:1>"},{"type":"text","text":"{\"type\":\"smell\"}"}]}`,
			[]string{"/content/0", "/content/1", "/content/2"}},
		{eras.V20241105, "ContentBlock", audio, `{"type":"text","text":"[audio of type audio/ogg was left out]"}`, []string{""}},
		{eras.V20251125, "CallToolResult", `{"content":[{"type":"text","text":"[1, 2]"}],"structuredContent":[1,2]}`,
			`{"content":[{"type":"text","text":"[1, 2]"}]}`, []string{"/structuredContent"}},
		{eras.V20250326, "CallToolResult", `{"content":[],"structuredContent":{"a":1}}`, `{"content":[{"type":"text","text":"{\"a\":1}"}]}`, []string{"/structuredContent"}},
		{eras.V20250618, "CallToolResult", `{"content":[],"structuredContent":{"a":1}}`, `{"content":[],"structuredContent":{"a":1}}`, nil},
		{eras.V20251125, "ListToolsResult", `{"tools":[{"name":"a","inputSchema":{"type":"object"},"outputSchema":{"type":"array"}}]}`,
			`{"tools":[{"name":"a","inputSchema":{"type":"object"}}]}`, []string{"/tools/0/outputSchema"}},
		{eras.V20250618, "CreateMessageRequestParams", `{"maxTokens":1,"messages":[{"role":"user","content":[` + text + `,` + text + `]}]}`,
			`{"maxTokens":1,"messages":[{"content":` + text + `,"role":"user"},{"content":` + text + `,"role":"user"}]}`, []string{"/messages/0/content"}},
		{eras.V20250618, "CreateMessageResult", `{"model":"m","role":"user","content":[` + text + `,` + text + `]}`,
			`{"model":"m","content":{"type":"text","text":"a\na"},"role":"user"}`, []string{"/content"}},
		{eras.V20250618, "ElicitRequestParams", `{"message":"m","requestedSchema":{"type":"object","properties":{"a/b":{"type":"string","oneOf":[{"const":"s","title":"Small"}]}}}}`,
			`{"message":"m","requestedSchema":{"type":"object","properties":{"a/b":{"type":"string","enum":["s"],"enumNames":["Small"]}}}}`, []string{"/requestedSchema/properties/a~1b"}},
	} {
		v, _ := mcptypes.New(eras.V20260728, c.definition)
		if err := json.Unmarshal([]byte(c.stored), v); err != nil {
			t.Fatal(err)
		}
		before, _ := json.Marshal(v)
		lowered, changes := mcptypes.Downgrade(c.to, v)
		var pointers []string
		for _, change := range changes {
			pointers = append(pointers, change.Pointer)
		}
		if got, err := codec.Marshal(c.to, lowered); string(got) != c.want || !slices.Equal(pointers, c.pointers) {
			t.Errorf("%s:\n got %s, %v, %v\nwant %s, %q", c.stored, got, changes, err, c.want, c.pointers)
		}
		if after, _ := json.Marshal(v); string(after) != string(before) {
			t.Errorf("%s: the original became %s", c.stored, after)
		}
	}
}

func TestDowngradeGivesAURLElicitationItsID(t *testing.T) {
	original := &mcptypes.ElicitRequestURLParams{URL: "https://example.com"}
	a, _ := mcptypes.Downgrade(eras.V20251125, original)
	b, _ := mcptypes.Downgrade(eras.V20251125, original)
	if _, err := codec.Marshal(eras.V20251125, a); err != nil || a.GetElicitationID() == b.GetElicitationID() || original.ElicitationID != nil {
		t.Errorf("got the ids %q and %q, and %v", a.GetElicitationID(), b.GetElicitationID(), err)
	}
}

func TestDowngradeLeavesWhatItCannotReplace(t *testing.T) {
	audio := new(mcptypes.AudioContent)
	if got, changes := mcptypes.Downgrade(eras.V20241105, audio); got == nil || changes != nil {
		t.Errorf("got %v, %v", got, changes)
	}
	if got, changes := mcptypes.Downgrade[mcptypes.ContentBlock](eras.V20241105, nil); got != nil || changes != nil {
		t.Errorf("got %v, %v", got, changes)
	}
}

func TestGettersKnowDefaults(t *testing.T) {
	var tool *mcptypes.Tool
	if hints := tool.GetAnnotations(); !hints.GetDestructiveHint() || !hints.GetOpenWorldHint() || hints.GetReadOnlyHint() {
		t.Error("a nil tool does not have the default hints")
	}
	if (&mcptypes.ToolAnnotations{DestructiveHint: new(false)}).GetDestructiveHint() {
		t.Error("false read as the default")
	}
}

func TestElicitValue(t *testing.T) {
	var decoded mcptypes.ElicitValue
	if err := codec.Unmarshal(eras.V20251125, []byte(`3.0`), &decoded); err != nil || decoded != mcptypes.IntElicitValue(3) {
		t.Errorf("got %v, %v", decoded, err)
	}
	if _, ok := mcptypes.StringElicitValue("3").AsNumber(); ok {
		t.Error("a string read as a number")
	}
	if list, ok := mcptypes.StringsElicitValue([]string{`"`, "b"}).AsStrings(); !ok || !slices.Equal(list, []string{`"`, "b"}) {
		t.Errorf("got %q, %v", list, ok)
	}
}
