package validate_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/schema/validate"
)

const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`

func text(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func compile(t testing.TB, limits validate.Limits, schema string) *validate.Schema {
	t.Helper()
	s, err := limits.Compile([]byte(schema))
	if err != nil {
		t.Fatalf("%.80s: %v", schema, err)
	}
	return s
}

func wantLimit(t *testing.T, err error, limit string) {
	t.Helper()
	if e, ok := errors.AsType[*validate.LimitError](err); !ok || e.Limit != limit || !strings.Contains(e.Error(), limit) {
		t.Errorf("got %.200v, want the %s limit", err, limit)
	}
}

func TestSchemaFaults(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"required":["b","a"],"additionalProperties":false}`, `{"c/":1}`, `/a is required but missing; /b is required but missing; /c~1 is not allowed here`},
		{`{"items":{"enum":["a",1]}}`, `["a",1.0,true]`, `/2 must be "a" or 1, not true`},
		{`{"items":{"const":1}}`, `[1,1,0,1,1,1,1,1,1,1,0]`, `/2 must be 1, not the number 0; /10 must be 1, not the number 0`},
		{`{"enum":[]}`, `1`, `the value must be absent, not the number 1`},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `7`, `the value must be a string or null, not the number 7`},
		{`{"anyOf":[{"type":"null"},{"type":"integer","minimum":0.5}]}`, `-2`, `the value must be at least 0.5, not -2`},
		{`{"oneOf":[{"const":"a"},{"const":"b"}]}`, `"c"`, `the value must be "a" or "b", not "c"`},
		{`{"oneOf":[{},{}]}`, `1`, `the value must fit only one alternative of "oneOf", but fits those at [0 1]`},
		{`{"maximum":9007199254740992}`, `9007199254740993`, `the value must be at most 9007199254740992, not 9007199254740993`},
		{`{"multipleOf":0.01}`, `19.99`, ``},
		{`{"uniqueItems":true}`, `[{"a":1,"b":2},3,{"b":2.0,"a":1}]`, `the value must not repeat an item, but items 0 and 2 are equal`},
		{`{"items":{"propertyNames":{"maxLength":1}}}`, `[{"ab":1},{}]`, `/0 must not have a member named "ab"`},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, `the value has "a", so it must also have "b"`},
		{`{"minLength":2}`, `"é"`, `the value must have at least 2 characters, not 1`},
		{`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"a":1,"\n":2}`, `"/\n" is not allowed here`},
		{`{"$ref":"#"}`, `1`, `the value cannot be checked: the schema's "$ref" leads back to itself`},
		{`{}`, `{"a":1,"a":2}`, `/a appears twice in its object`},

		{`{"pattern":"^(?=.*\\d)(?!x)\\w+$"}`, `"ab1"`, ``},
		{`{"pattern":"^(?=.*\\d)\\w+$"}`, `"ab"`, `the value must match the pattern "^(?=.*\\d)\\w+$", which "ab" does not`},
		{`{"pattern":"^\\d$"}`, `"1\n"`, `the value must match the pattern "^\\d$", which "1\n" does not`},
		{`{"pattern":"^\\p{L}\\u{1F600}$"}`, `"é😀"`, ``},
		{`{"pattern":"^[\\w\\_\\:]+$"}`, `"a_:"`, ``},
		{`{"pattern":"^[\\p{L}\\_]+$"}`, `"é_"`, ``},
		{`{"pattern":"^[\\p{L}-.]+{\\u{41}}]$"}`, `"é-.{A}]"`, ``},
		{`{"pattern":"^[\\p{L}\\_]+$"}`, `"{}"`, `the value must match the pattern "^[\\p{L}\\_]+$", which "{}" does not`},
		{`{"pattern":"^(?P<x>a|b)(?P=x)[(?P<]\\(?P<$"}`, `"bbPP<"`, ``},
		{`{"pattern":"^(?P<x>a|b)(?P=x)$"}`, `"ab"`, `the value must match the pattern "^(?P<x>a|b)(?P=x)$", which "ab" does not`},
		{`{"pattern":"^\\pL[\\pN-.]\\PL\\p{Han}\\x{1F600}$"}`, `"é-1中😀"`, ``},
		{`{"pattern":"^\\pL$"}`, `"pL"`, `the value must match the pattern "^\\pL$", which "pL" does not`},
		{`{"pattern":"^\\e\\_$"}`, `"e_"`, ``},

		{`{"maxLength":18446744073709551616,"minLength":1}`, `"a"`, ``},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","minimum":1,"exclusiveMinimum":true}`, `1`, `the value must be more than 1, not 1`},
		{`{"$schema":"http://json-schema.org/draft-06/schema#","contains":true,"if":true,"then":false}`, `[1]`, ``},
		{`{"items":{"$ref":"https://json-schema.org/draft/2020-12/schema"}}`, `[{"not":{"minLength":-1}}]`, `/0/not/minLength must be at least 0, not -1`},
		{`{"const":{"a":[1,"<"],"b":{}}}`, `1`, `the value must be {"a":[1,"\u003c"],"b":{}}, not the number 1`},

		{`{"prefixItems":[{"type":"null"}]}`, `[1]`, `/0 must be null, not the number 1`},
		{`{` + draft7 + `"prefixItems":[{"type":"null"}]}`, `[1]`, ``},
		{`{` + draft7 + `"items":[{}],"additionalItems":false}`, `[1,2]`, `the value has too many items: remove the last 1`},
		{`{` + draft7 + `"format":"email"}`, `"x"`, ``},
		{`{` + draft7 + `"items":{"$ref":"#/definitions/a","const":2},"definitions":{"a":{}}}`, `[1]`, ``},
		{`{"$schema":"https://json-schema.org/draft/2019-09/schema","$recursiveAnchor":true,"type":"array","items":{"$recursiveRef":"#"}}`, `[[1]]`, `/0/0 must be an array, not the number 1`},
		{`{"$id":"https://example.com/a","items":{"$ref":"b"},"$defs":{"b":{"$id":"b","type":"null"}}}`, `[1]`, `/0 must be null, not the number 1`},
	} {
		if got := text(compile(t, validate.Limits{}, c.schema).Validate([]byte(c.value))); got != c.want {
			t.Errorf("%s on %s:\n got %s\nwant %s", c.schema, c.value, got, c.want)
		}
	}
}

func TestCompileRefuses(t *testing.T) {
	for schema, want := range map[string]string{
		`{"$schema":"http://json-schema.org/draft-03/schema#"}`:                `/$schema must declare JSON Schema 2020-12, 2019-09, draft-07, draft-06 or draft-04`,
		`{"items":{"$id":"urn:a","$schema":"http://json-schema.org/schema#"}}`: `/items/$schema must declare`,
		`{"$ref":"http://json-schema.org/draft-03/schema#"}`:                   `outside the document`,
		`{"$ref":"other.json"}`:                       `refers to "other.json", outside`,
		`{"$ref":"#/$defs/a"}`:                        `refers to "#/$defs/a", which is not in the document`,
		`{"$ref":"#a"}`:                               `refers to "#a", which is not in the document`,
		`{"properties":{"a":{"type":"text"}}}`:        `/properties/a/type must be "array", "boolean"`,
		`{"definitions":{"a":{"multipleOf":0}}}`:      `/definitions/a/multipleOf must be more than 0`,
		`{"$ref":"#/x/a","x":{"a":{"multipleOf":0}}}`: `/x/a/multipleOf must be more than 0`,
		`{"$ref":"#/x","x":{"definitions":{"a":{"multipleOf":0}},"$ref":"#/x/definitions/a"}}`: `/x/definitions/a/multipleOf must be more than 0`,
		`{"pattern":"("}`:                `/pattern must be a valid regex`,
		`{"pattern":"\\p{Nonsense}\\_"}`: `/pattern must be a valid regex`,
		`{"pattern":"\\p{L}\\e"}`:        `/pattern must be a valid regex`,
		`7`:                              `must be a boolean or an object`,
		`{`:                              `is not JSON`,
	} {
		_, err := validate.Compile([]byte(schema))
		if _, ok := errors.AsType[*validate.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", schema, err, want)
		}
	}
}

func TestReferencesOpenNothing(t *testing.T) {
	const usable = `{"type":"object"}`
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, usable) }))
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	defer server.Close()

	// An attempt to open would succeed on the first file and fail, in other
	// words, on the second.
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "there.json"), []byte(usable), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	file := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}).String()
	for _, target := range []string{server.URL + "/there.json", file + "/there.json", file + "/absent.json", "there.json"} {
		for _, form := range []string{`{"$ref":%q}`, `{"items":{"$dynamicRef":%q}}`, `{"$id":%q,"$ref":"./there.json?"}`} {
			schema := fmt.Sprintf(form, target)
			if _, err := validate.Compile([]byte(schema)); !strings.Contains(text(err), "outside the document") {
				t.Errorf("%s: got %v", schema, err)
			}
		}
		if _, err := validate.Compile(fmt.Appendf(nil, `{"items":{"$id":"urn:a","$schema":%q}}`, target)); err == nil {
			t.Errorf("the dialect %s was accepted", target)
		}
	}
	if n := connections.Load(); n != 0 {
		t.Errorf("the server saw %d connection events", n)
	}
}

func TestSchemaIsSafeForConcurrentUse(t *testing.T) {
	s := compile(t, validate.Limits{Steps: 2000, Time: time.Minute}, `{"items":{"pattern":"^a"}}`)
	valid := []byte(`[` + strings.Repeat(`"a",`, 500) + `"a"]`) // most of one budget
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			for range 20 {
				if good, bad := s.Validate(valid), s.Validate([]byte(`["b"]`)); good != nil || bad == nil {
					t.Errorf("got %v and %v", good, bad)
				}
			}
		})
	}
	wg.Wait()
}

func TestRealToolsCompile(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(testenv.DataDir(t), "tools", "github-mcp-server.json"))
	if err != nil {
		t.Fatal(err)
	}
	var list struct{ Tools json.RawMessage }
	var tools []struct{ InputSchema json.RawMessage }
	if err := errors.Join(json.Unmarshal(data, &list), json.Unmarshal(list.Tools, &tools)); err != nil || len(tools) != 117 {
		t.Fatalf("read %d tools: %v", len(tools), err)
	}
	for _, tool := range tools {
		if compile(t, validate.Limits{}, string(tool.InputSchema)).Validate([]byte(`[]`)) == nil {
			t.Errorf("%.80s takes an array", tool.InputSchema)
		}
	}
	if faults, err := validate.Tools(eras.Latest(), list.Tools); err != nil || faults != nil {
		t.Errorf("got %v, %v", faults, err)
	}
}
