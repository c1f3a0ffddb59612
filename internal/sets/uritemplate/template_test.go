package uritemplate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/sets/uritemplate"
)

func parse(t *testing.T, text string) *uritemplate.Template {
	t.Helper()
	template, err := uritemplate.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return template
}

func TestMatch(t *testing.T) {
	const none = "no match"
	for _, c := range []struct{ template, uri, want string }{
		{"n://{id}", "n://a%20b", `id:["a b"]`},
		{"n://{id}", "n://a@b:c,d", `id:["a@b:c,d"]`},
		{"n://{id}", "n://a%2Fb", `id:["a/b"]`},
		{"n://{id}", "n://100%", `id:["100%"]`},
		{"n://{id}", "n://", none},
		{"n://{id}", "n://a/b", none},
		{"n://{id}", "n://a?b", none},
		{"n://{id}", "n://%FF", none},
		{"n://é/{id}", "%6E://%c3%a9/é", `id:["é"]`},
		{"n://a.b/{id}", "n://axb/1", none},
		{"n://{x,y}", "n://1,2", `x:["1"] y:["2"]`},
		{"n://{+path}/x", "n://a/x/b/x", `path:["a/x/b"]`},
		{"n://{+path}{?v}", "n://a/b?v=1", `path:["a/b"] v:["1"]`},
		{"n://{name}{.ext}", "n://a.b.c", `ext:["c"] name:["a.b"]`},
		{"n://{name}{.ext}", "n://a", `name:["a"]`},
		{"n:{/path*}", "n:/a/b%2Fc", `path:["a" "b/c"]`},
		{"n:{/a,b}", "n:/1", `a:["1"]`},
		{"n:x{?a,b}", "n:x?b=2&a=", `a:[""] b:["2"]`},
		{"n:x{?a}{&b}", "n:x?b=2&a=1", `a:["1"] b:["2"]`},
		{"n:x?k=v{&b}", "n:x?k=v&b=2", `b:["2"]`},
		{"n:x{?a}", "n:x", ``},
		{"n:x{?a}", "n:x?c=1", none},
		{"n:x{?a}", "n:x?a=1&a=2", none},
		{"n:x{?a*}", "n:x?a=1&a=2", `a:["1" "2"]`},
		{"n:{x}{;a,b}/y", "n:1;b;a=2/y", `a:["2"] b:[""] x:["1"]`},
		{"n:x{#part}", "n:x#a/b", `part:["a/b"]`},
		{"n:{w:1}/{w}", "n:é/été", `w:["été"]`},
		{"n:{w:1}/{w}", "n:d/cat", none},
		{"n:{w:2}", "n:cat", none},
	} {
		got := none
		if values, ok := parse(t, c.template).Match(c.uri); ok {
			got = strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%q", values), "map["), "]")
			for name := range values {
				got = strings.Replace(got, `"`+name+`":`, name+":", 1)
			}
		}
		if got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.template, c.uri, got, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"n:{a": "offset 2", "n:{a}}": "offset 5", "n:{}": `"" is not`, "n:{user-id}": `"user-id" is not`,
		"n:{=a}": `"=a" is not`, "n:{a:0}": `"a:0" is not`, "n:{a}{/a*}": "only some places",
	} {
		if _, err := uritemplate.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// Expand fails unless Match undoes it, so this holds Match to the library's expansion.
func TestMatchUndoesExpand(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "Z", "é", "😀", " ", "%", "%41", "/", "?", "#", "&", "=", ",", ";", "+", "\n"}
	word := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for _, text := range []string{"n://{a}/{b}{?c,list*}", "n://{a,b}{/list*}{#c}", "n://{a}{;b,list*}/{+c}", "n://{a:1}/{a}{.b}{?list*}{&c}"} {
		template := parse(t, text)
		for range 200 {
			values := map[string][]string{"a": {word()}, "b": {word()}, "c": {word()}, "list": {word(), word()}}
			if _, err := template.Expand(values); err != nil {
				t.Fatalf("%s with %q: %v", text, values, err)
			}
		}
	}
	for text, values := range map[string]map[string][]string{"n://{a}": {"a": {""}}, "n://{a}-{b}": {"a": {"1-2"}, "b": {"3"}}} {
		if uri, err := parse(t, text).Expand(values); err == nil {
			t.Errorf("%s with %q: got %s, which names another resource", text, values, uri)
		}
	}
}
