package headers_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/headers"
)

// wantMismatch checks for no error if want is empty, and else for a mismatch
// whose message holds want.
func wantMismatch(t *testing.T, err error, want string) {
	t.Helper()
	_, isMismatch := errors.AsType[*headers.MismatchError](err)
	if want == "" && err != nil || want != "" && !(isMismatch && strings.Contains(err.Error(), want)) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestSetEncodes(t *testing.T) {
	for text, want := range map[string]string{
		"eu north":        "eu north",
		"":                "",
		"é":               "=?base64?w6k=?=",
		" a":              "=?base64?IGE=?=",
		"a ":              "=?base64?YSA=?=",
		"a\tb":            "=?base64?YQli?=",
		"a\r\nX: 1":       "=?base64?YQ0KWDogMQ==?=",
		"\x7f":            "=?base64?fw==?=",
		"\xff":            "=?base64?77+9?=",
		"=?base64?YQ?=":   "=?base64?PT9iYXNlNjQ/WVE/PQ==?=",
		"=?BASE64?YQ==?=": "=?BASE64?YQ==?=",
	} {
		h := http.Header{"mcp-name": {"stale"}}
		if err := headers.Set(h, "MCP-NAME", text); err != nil || len(h) != 1 || h.Get("Mcp-Name") != want {
			t.Errorf("Set(%q) gave %v, %v; want %q", text, h, err, want)
		}
	}
}

func TestSetRefuses(t *testing.T) {
	for _, c := range [][2]string{{headers.Method, "a\r\nb"}, {headers.ProtocolVersion, " 1"}, {"Mcp-Param-a b", "x"}, {"", "x"}} {
		h := http.Header{}
		if err := headers.Set(h, c[0], c[1]); err == nil || len(h) != 0 {
			t.Errorf("Set(%q, %q) gave %v, %v", c[0], c[1], h, err)
		}
	}
	if headers.Set(nil, headers.Name, "a") == nil {
		t.Error("Set took a nil map")
	}
}

func TestVerify(t *testing.T) {
	for _, c := range []struct {
		h                http.Header
		name, body, want string
	}{
		{http.Header{"MCP-METHOD": {"tools/list"}}, headers.Method, "tools/list", ""},
		{http.Header{"Mcp-Method": {"TOOLS/LIST"}}, headers.Method, "tools/list", `is "TOOLS/LIST" but the body has "tools/list"`},
		{http.Header{"Mcp-Method": {"=?base64?YQ==?="}}, headers.Method, "a", "but the body has"},
		{nil, headers.Method, "a", "Mcp-Method is missing"},
		{http.Header{"Mcp-Name": {}}, headers.Name, "", "is missing"},
		{http.Header{"Mcp-Name": {" \ta "}}, headers.Name, "a", ""},
		{http.Header{"Mcp-Name": {"a\tb"}}, headers.Name, "a\tb", ""},
		{http.Header{"Mcp-Name": {"a", "a"}}, headers.Name, "a", "sent 2 times"},
		{http.Header{"Mcp-Name": {"a"}, "mcp-name": {"b"}}, headers.Name, "a", "sent 2 times"},
		{http.Header{"Mcp-Name": {"é"}}, headers.Name, "é", "not visible ASCII"},
		{http.Header{"Mcp-Name": {"=?base64?YQ==?="}}, headers.Name, "a", ""},
		{http.Header{"Mcp-Name": {"=?base64??="}}, headers.Name, "", ""},
		{http.Header{"Mcp-Name": {"=?base64?YQ?="}}, headers.Name, "a", "not padded"},
		{http.Header{"Mcp-Name": {"=?base64?YR==?="}}, headers.Name, "a", "not padded"},
		{http.Header{"Mcp-Name": {"=?base64?Y\nQ==?="}}, headers.Name, "a", "not visible ASCII"},
		{http.Header{"Mcp-Name": {"=?base64?/w==?="}}, headers.Name, "\xff", "UTF-8"},
		{http.Header{"Mcp-Name": {"=?base64?YQ=="}}, headers.Name, "=?base64?YQ==", ""},
		{http.Header{"Mcp-Name": {strings.Repeat("x", 500)}}, headers.Name, "a", `x…" but`},
	} {
		wantMismatch(t, headers.Verify(c.h, c.name, c.body), c.want)
	}
}

const regional = `{"type":"object","properties":{
	"region":{"type":["string","null"],"x-mcp-header":"region"},
	"dry":{"type":"boolean","x-mcp-header":"Dry-Run"},
	"job":{"properties":{"rank":{"type":"integer","x-mcp-header":"Rank"}}}}}`

func compile(t testing.TB, schema string) *headers.Bindings {
	t.Helper()
	b, err := headers.Compile([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestVerifyParams(t *testing.T) {
	b := compile(t, regional)
	for _, c := range []struct{ arguments, name, value, want string }{
		{``, "Other", "x", ""},
		{`null`, "Other", "x", ""},
		{`{ }`, "Other", "x", ""},
		{`{"region":null,"job":7}`, "Other", "x", ""},
		{`{"region":null}`, "Region", "eu", "null or absent"},
		{`{"region":"eu"}`, "Other", "eu", "Mcp-Param-Region is missing"},
		{`{"region":""}`, "Region", "", ""},
		{` {"q":["}\"",{"region":"us"}] , "\u0072egion" : "e\u0075" } `, "REGION", "eu", ""},
		{`{"region":"eu","region":"us"}`, "Region", "eu", `"region" is repeated`},
		{`{"job":{"rank":1},"job":{}}`, "Rank", "1", `"job" is repeated`},
		{`{"region":"1"}`, "Region", "1.0", "but the body has"},
		{`{"region":["eu"]}`, "Region", "eu", "not a string"},
		{`{"region":`, "Region", "eu", "not JSON"},
		{`{"dry":false}`, "Dry-Run", "false", ""},
		{`{"dry":true}`, "Dry-Run", "True", "but the body has"},
		{`{"job":{"rank":42}}`, "Rank", "42.0", ""},
		{`{"job":{"rank":-0.42E2}}`, "Rank", "-42", ""},
		{`{"job":{"rank":4200e-2}}`, "Rank", "42", ""},
		{`{"job":{"rank":-0}}`, "Rank", "0", ""},
		{`{"job":{"rank":42}}`, "Rank", "0x2a", "but the body has"},
		{`{"job":{"rank":0}}`, "Rank", "false", "but the body has"},
		{`{"job":{"rank":0}}`, "Rank", "", "but the body has"},
		{`{"job":{"rank":1}}`, "Rank", "1.00000000000000001", "but the body has"},
		{`{"job":{"rank":9007199254740991}}`, "Rank", "9007199254740991", ""},
		{`{"job":{"rank":-9007199254740992}}`, "Rank", "-9007199254740992", "within"},
		{`{"job":{"rank":1.5}}`, "Rank", "1.5", "within"},
		{`{"job":{"rank":1e99999999999}}`, "Rank", "1", "within"},
	} {
		t.Run(c.arguments, func(t *testing.T) {
			wantMismatch(t, b.Verify(http.Header{headers.ParamPrefix + c.name: {c.value}}, []byte(c.arguments)), c.want)
		})
	}
}

func TestSetParamsIsAllOrNothing(t *testing.T) {
	b, h := compile(t, regional), http.Header{"Mcp-Param-Region": {"old"}}
	wantMismatch(t, b.Set(h, []byte(`{"dry":true,"job":{"rank":0.5}}`)), `"/job/rank"`)
	if len(h) != 1 {
		t.Errorf("a failed Set left %v", h)
	}
	wantMismatch(t, b.Set(h, []byte(`{"job":{"rank":1e3}}`)), "")
	if len(h) != 1 || h.Get("Mcp-Param-Rank") != "1000" {
		t.Errorf("got %v", h)
	}
}

func TestCompileRefuses(t *testing.T) {
	property := func(s string) string { return `{"properties":{"a/b":` + s + `}}` }
	const ok, at = `{"type":"string","x-mcp-header":"A"}`, "/properties/a~1b"
	for _, c := range []struct{ schema, pointer, want string }{
		{ok, "", "root"},
		{property(`{"type":"string","x-mcp-header":""}`), at, "empty"},
		{property(`{"type":"string","x-mcp-h\u0065ader":7}`), at, "be a string"},
		{property(`{"type":"string","x-mcp-header":"a:b"}`), at, "token"},
		{property(`{"type":"string","x-mcp-header":"a\r\n"}`), at, "token"},
		{property(`{"type":"string","x-mcp-header":"é"}`), at, "token"},
		{property(`{"type":"number","x-mcp-header":"A"}`), at, "integer or boolean"},
		{property(`{"type":"null","x-mcp-header":"A"}`), at, "integer or boolean"},
		{property(`{"type":["string",{}],"x-mcp-header":"A"}`), at, "integer or boolean"},
		{property(`{"x-mcp-header":"A"}`), at, "integer or boolean"},
		{property(`{"items":` + ok + `}`), at + "/items", `through "items"`},
		{`{"anyOf":[` + property(ok) + `]}`, "/anyOf/0" + at, `through "anyOf"`},
		{`{"$defs":{"d":` + ok + `}}`, "/$defs/d", `through "$defs"`},
		{`{"properties":{"a":` + ok + `,"b":{"type":"string","x-mcp-header":"a"}}}`, "/properties/b", `taken, ignoring case, by the argument "/a"`},
	} {
		_, err := headers.Compile([]byte(c.schema))
		e, _ := errors.AsType[*headers.AnnotationError](err)
		if e == nil || len(e.Faults) != 1 || e.Faults[0].Pointer != c.pointer+"/x-mcp-header" || !strings.Contains(e.Error(), c.want) {
			t.Errorf("%s: got %v, want %q at %s", c.schema, err, c.want, c.pointer)
		}
	}
}

func TestCompileIgnoresData(t *testing.T) {
	if b := compile(t, `{"properties":{"x-mcp-header":{"default":{"x-mcp-header":""},"maximum":1e999}}}`); b != nil {
		t.Errorf("got bindings %v", b)
	}
}

// FuzzParams checks that what Set writes is safe, verifies, and carries the
// argument that encoding/json reads.
func FuzzParams(f *testing.F) {
	f.Add(`{"region":" é\n","dry":true,"job":{"x":[{}],"rank":1.0}}`)
	f.Add(`{"region":"=?base64?=","\\":"\\"}`)
	b := compile(f, regional)
	f.Fuzz(func(t *testing.T, arguments string) {
		h := http.Header{}
		if b.Set(h, []byte(arguments)) != nil {
			return
		}
		wantMismatch(t, b.Verify(h, []byte(arguments)), "")
		var members map[string]any
		if json.Unmarshal([]byte(arguments), &members) != nil {
			return
		}
		got, _, _ := headers.Get(h, "Mcp-Param-Region")
		if want, ok := members["region"].(string); ok && got != want {
			t.Errorf("the header carries %q, the body %q", got, want)
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	bindings, arguments := compile(b, regional), []byte(`{"region":"eu-north","query":"select 1","job":{"rank":3}}`)
	h := http.Header{"Accept": {"*/*"}, "Content-Type": {"application/json"}, headers.Method: {"tools/call"},
		headers.Name: {"query"}, "Mcp-Param-Region": {"eu-north"}, "Mcp-Param-Rank": {"3"}}
	run := func(name string, verify func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := verify(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("name", func() error { return headers.Verify(h, headers.Name, "query") })
	run("params", func() error { return bindings.Verify(h, arguments) })
	run("peer=json.Unmarshal", func() error { return json.Unmarshal(arguments, new(map[string]any)) })
}

func TestManyBindingsFollowTheSameRules(t *testing.T) {
	var properties []string
	for i := range 5000 {
		properties = append(properties, fmt.Sprintf(`"p%d":{"type":"string","x-mcp-header":"P%[1]d"}`, i))
	}
	b, err := headers.Compile([]byte(`{"properties":{` + strings.Join(properties, ",") + `}}`))
	if err != nil {
		t.Fatal(err)
	}
	arguments := []byte(`{"p7":"é"}`)
	h := map[string][]string{"mcp-param-p7": {"stale"}, "MCP-PARAM-P8": {"stale"}, "Mcp-Param-Other": {"kept"}}
	if err := b.Set(h, arguments); err != nil || len(h) != 2 {
		t.Fatalf("Set gave %v, %v", h, err)
	}
	wantMismatch(t, b.Verify(h, arguments), "")
	wantMismatch(t, b.Verify(h, []byte(`{"p7":"e"}`)), "but the body has")
	h["mcp-param-p9"] = []string{"x"}
	wantMismatch(t, b.Verify(h, arguments), "null or absent")
	h["mcp-param-p7"] = h["Mcp-Param-P7"]
	wantMismatch(t, b.Verify(h, arguments), "sent 2 times")
}
