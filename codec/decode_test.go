package codec_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

const (
	first  = eras.V20241105
	middle = eras.V20250618
	legacy = eras.V20251125
	modern = eras.V20260728
)

func empty(t *testing.T, rev eras.Revision, definition string) codec.Value {
	t.Helper()
	v, ok := mcptypes.New(rev, definition)
	if !ok {
		t.Fatalf("%s has no %s", rev, definition)
	}
	return v
}

func wantError(t *testing.T, err error, cause codec.Cause, message string) {
	t.Helper()
	fault, ok := errors.AsType[*codec.Error](err)
	if !ok || fault.Cause != cause || !strings.HasPrefix(fault.Error(), message) {
		t.Errorf("got %#v\n  (%v)\nwant a %v error: %s", err, err, cause, message)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		rev               eras.Revision
		definition, input string
		cause             codec.Cause
		message           string
	}{
		{legacy, "Root", ``, codec.CauseSyntax, `at the top level: expected a JSON value, found the end of the input (byte 0)`},
		{legacy, "Root", `{"uri":"a`, codec.CauseSyntax, `at /uri: expected text or a closing '"', found the end of the input (byte 9)`},
		{legacy, "Root", `{"uri":"a"} x`, codec.CauseSyntax, `at the top level: expected the end of the input, found 'x' (byte 12)`},
		{legacy, "Root", `{"uri":"a",}`, codec.CauseSyntax, `at the top level: expected a member name, found '}'`},
		{legacy, "Root", `{"uri":"a","x":[1,]}`, codec.CauseSyntax, `at /x/1: expected a JSON value, found ']'`},
		{legacy, "Root", `{"uri":"a","x":nul}`, codec.CauseSyntax, `at /x: expected null, found '}'`},
		{legacy, "Root", `{"uri":"\q"}`, codec.CauseSyntax, `at /uri: expected an escape sequence, found 'q'`},
		{legacy, "Root", "{\"uri\":\"caf\xe9 noir\"}", codec.CauseSyntax, `at /uri: expected UTF-8 text, found the byte 0xe9, which is invalid UTF-8 (byte 11)`},
		{legacy, "Root", `{"uri":"a","x":` + strings.Repeat("[", 1e6), codec.CauseLimit, `at /x/0/0/0`},
		{legacy, "Root", `[]`, codec.CauseInvalid, `at the top level: expected an object, found an array`},
		{legacy, "Root", `{"URI":"a"}`, codec.CauseMissing, `at /uri: expected this required member, found nothing`},
		{legacy, "Root", `{"uri":"a","\u0075ri":"b"}`, codec.CauseDuplicate, `at /uri: expected each member once`},
		{legacy, "Root", `{"uri":"a","a/~":1,"a/~":2}`, codec.CauseDuplicate, `at /a~1~0:`},
		{legacy, "Root", `{"uri":"a","\u001b[2J":1,"\u001b[2J":2}`, codec.CauseDuplicate, `at /\x1b[2J:`},
		{legacy, "Root", `{"uri":"a","name":null}`, codec.CauseInvalid, `at /name: expected a string, found null`},
		{first, "Tool", `{"name":"a","inputSchema":{"type":"object"},"title":1,"title":2}`, codec.CauseDuplicate, `at /title:`},
		{first, "Tool", `{"name":"a","inputSchema":{"type":"object"},"title":[1 2]}`, codec.CauseSyntax, `at /title/0: expected ',' or ']'`},
		{legacy, "Tool", `{"name":"a","inputSchema":{"type":"array"}}`, codec.CauseInvalid, `at /inputSchema/type: expected "object", found "array"`},
		{legacy, "Tool", `{"name":"a","inputSchema":{"type":"object","properties":{"p":true}}}`, codec.CauseInvalid, `at /inputSchema/properties/p: expected an object, found true`},
		{legacy, "GetPromptRequestParams", `{"name":"a","arguments":{"k":"1","k":"2"}}`, codec.CauseDuplicate, `at /arguments/k:`},
		{legacy, "TaskMetadata", `{"ttl":1.5}`, codec.CauseInvalid, `at /ttl: expected an integer, found 1.5`},
		{legacy, "TaskMetadata", `{"ttl":9223372036854775808}`, codec.CauseInvalid, `at /ttl: expected an integer that fits in 64 bits`},
		{legacy, "TaskMetadata", `{"ttl":1e99999999999999999999}`, codec.CauseInvalid, `at /ttl: expected an integer that fits in 64 bits`},
		{legacy, "Annotations", `{"priority":1.00000000000000000001}`, codec.CauseInvalid, `at /priority: expected at most 1`},
		{legacy, "Annotations", `{"priority":-1e-999}`, codec.CauseInvalid, `at /priority: expected at least 0`},
		{legacy, "Annotations", `{"audience":["user","cat"]}`, codec.CauseInvalid, `at /audience/1: expected "assistant" or "user", found "cat"`},
		{legacy, "CompleteResult", `{"completion":{"values":[""` + strings.Repeat(`,""`, 100) + `]}}`, codec.CauseInvalid, `at /completion/values: expected at most 100 items, found 101`},
		{first, "ContentBlock", `{"data":"","type":"audio"}`, codec.CauseUnsupported, `at /type: expected "image", "resource" or "text", found "audio", which only another revision has`},
		{legacy, "ContentBlock", `{"text":"a"}`, codec.CauseMissing, `at /type:`},
		{legacy, "ContentBlock", `{"text":"a" "type":"text"}`, codec.CauseSyntax, `at /text: expected ',' or '}'`},
		{legacy, "ContentBlock", `{"type":"text","text":"a","type":"image"}`, codec.CauseDuplicate, `at /type:`},
		{legacy, "ReadResourceResult", `{"contents":[{"uri":"a"}]}`, codec.CauseMissing, `at /contents/0: expected the member "text" or "blob"`},
		{modern, "InputRequiredResult", `{"resultType":"input_required"}`, codec.CauseMissing, `at the top level: expected the member "inputRequests" or "requestState"`},
		{modern, "EmptyResult", `{"resultType":"partial"}`, codec.CauseInvalid, `at /resultType: expected "complete", found "partial"`},
	} {
		wantError(t, codec.Unmarshal(c.rev, []byte(c.input), empty(t, c.rev, c.definition)), c.cause, c.message)
	}
}

func TestWrongCalls(t *testing.T) {
	input := []byte(`{"uri":"a"}`)
	wantError(t, codec.Unmarshal("2031-01-01", input, new(mcptypes.Root)), codec.CauseUnsupported, "at the top level: expected one of the revisions 2024-11-05, ")
	wantError(t, codec.Unmarshal("", input, new(mcptypes.Root)), codec.CauseUnsupported, "at the top level: expected one of the revisions")
	wantError(t, codec.Unmarshal(modern, input, new(mcptypes.InitializeResult)), codec.CauseUnsupported,
		"at the top level: expected a type that this revision has, found InitializeResult, which exists before 2026-07-28")
	wantError(t, codec.Unmarshal(legacy, input, nil), codec.CauseInvalid, "at the top level: expected a value to decode into")
	wantError(t, codec.Unmarshal(legacy, input, (*mcptypes.Root)(nil)), codec.CauseInvalid, "at the top level: expected a value to decode into")
	wantError(t, codec.Unmarshal(legacy, input, new(mcptypes.Root), codec.MaxBytes(10)), codec.CauseLimit, "at the top level: expected at most 10 bytes (the limit MaxBytes), found 11")
	wantError(t, codec.Unmarshal(legacy, []byte(`{"uri":"a","x":[[]]}`), new(mcptypes.Root), codec.MaxDepth(2)), codec.CauseLimit, "at /x/0: expected a depth of at most 2 (the limit MaxDepth)")
}

func TestDuplicateAmongManyUnknownMembers(t *testing.T) {
	input := `{"uri":"a"`
	for _, name := range "abcdefghijklmnopqrstuvwxyzc" {
		input += `,"` + string(name) + `":0`
	}
	wantError(t, codec.Unmarshal(legacy, []byte(input+"}"), new(mcptypes.Root)), codec.CauseDuplicate, "at /c:")
}

func TestLenient(t *testing.T) {
	type repairs = []codec.Repair
	for _, c := range []struct {
		rev               eras.Revision
		definition, input string
		want              repairs
	}{
		{legacy, "CallToolResult", `{"content":[]}`, nil},
		{first, "Tool", `{"name":"a","inputSchema":{"type":"object"},"title":null}`, nil},
		{modern, "CallToolResult", `{"resultType":"complete","content":[],"structuredContent":null}`, nil},
		{legacy, "CallToolResult", `{"content":null,"structuredContent":null}`, repairs{
			{Pointer: "/content", Kind: codec.RepairNullList}, {Pointer: "/structuredContent", Kind: codec.RepairNullMember}}},
		{modern, "ReadResourceResult", `{"contents":[{"uri":"a"}],"ttlMs":1}`, repairs{
			{Pointer: "/resultType", Kind: codec.RepairMissingMember}, {Pointer: "/cacheScope", Kind: codec.RepairMissingMember},
			{Pointer: "/contents/0/text", Kind: codec.RepairMissingMember}}},
		{first, "CallToolResult", `{"content":[{"type":"audio","data":"","mimeType":"a"},{"type":"smell"}]}`, repairs{
			{Pointer: "/content/0", Kind: codec.RepairOtherRevision}, {Pointer: "/content/1", Kind: codec.RepairUnknownArm}}},
		{legacy, "CallToolResult", `{"content":[],"structuredContent":[1]}`, repairs{{Pointer: "/structuredContent", Kind: codec.RepairOtherRevision}}},
		{middle, "SamplingMessage", `{"role":"user","content":[]}`, repairs{{Pointer: "/content", Kind: codec.RepairOtherRevision}}},
		{middle, "ElicitResult", `{"action":"accept","content":{"k":["a"]}}`, repairs{{Pointer: "/content/k", Kind: codec.RepairOtherRevision}}},
	} {
		var got repairs
		err := codec.Unmarshal(c.rev, []byte(c.input), empty(t, c.rev, c.definition), codec.Lenient(func(r codec.Repair) { got = append(got, r) }))
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.input, got, err, c.want)
		}
	}
}

func TestLenientListIsClosed(t *testing.T) {
	for _, c := range []struct{ definition, input, message string }{
		{"Root", `{"uri":null}`, "at /uri: expected a string"},
		{"CallToolResult", `{"resultType":"complete"}`, "at /content: expected this required member"},
		{"CallToolResult", `{"content":[null]}`, "at /content/0: expected an object"},
		{"CallToolResult", `{"content":[{"text":"a"}]}`, "at /content/0/type: expected this required member"},
		{"Annotations", `{"audience":["cat"]}`, "at /audience/0:"},
		{"RequestParams", `{"_meta":null}`, "at /_meta: expected this required member"},
	} {
		report := func(r codec.Repair) { t.Errorf("%s: reported %v though decoding failed", c.input, r) }
		err := codec.Unmarshal(modern, []byte(c.input), empty(t, modern, c.definition), codec.Lenient(report))
		if err == nil || !strings.HasPrefix(err.Error(), c.message) {
			t.Errorf("%s: got %v, want %s", c.input, err, c.message)
		}
	}
}

func TestMembersOfOtherRevisions(t *testing.T) {
	var tool mcptypes.Tool
	input := `{"name":"a","title":"A","icons":[{"src":"x"},{"src":1}],"inputSchema":{"type":"object"}}`
	if err := codec.Unmarshal(first, []byte(input), &tool); err != nil {
		t.Fatal(err)
	}
	if tool.GetTitle() != "A" || tool.Icons != nil || tool.Extra.Len() != 0 {
		t.Errorf("want the title kept and the icons dropped, got %+v", tool)
	}
}

func TestDecodingNeitherAliasesNorMerges(t *testing.T) {
	input := []byte(`{"name":"sum","arguments":{"n":1},"x":"y"}`)
	params := mcptypes.CallToolRequestParams{RequestState: new("stale")}
	if err := codec.Unmarshal(legacy, input, &params); err != nil {
		t.Fatal(err)
	}
	clear(input)
	_ = append(params.Arguments, "overflow"...)
	got, err := codec.Marshal(legacy, &params)
	if want := `{"name":"sum","arguments":{"n":1},"x":"y"}`; string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
