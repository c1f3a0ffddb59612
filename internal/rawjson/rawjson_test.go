package rawjson_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

const sample = ` { "s" : "}\"\\" , "a/b" : [ 1 , { "\u0063" : null } ] , "n":-2}`

func ExampleFind() {
	fmt.Printf("%s\n", rawjson.Find([]byte(`{"params":{"_meta":{"progressToken":7}}}`), "params", "_meta"))
	// Output: {"progressToken":7}
}

func TestOffset(t *testing.T) {
	for pointer, want := range map[string]string{"/s": `"}\"`, "/a~1b/0": "1 ,", "/a~1b/1/c": "null", "/a~1b/2": "[ 1", "/n": "-2}"} {
		if got := sample[rawjson.Offset([]byte(sample), pointer):][:len(want)]; got != want {
			t.Errorf("%s is at %q, want %q", pointer, got, want)
		}
	}
}

func TestCutText(t *testing.T) {
	for cut := range len(sample) - len("-2}") {
		if got := rawjson.Find([]byte(sample[:cut]), "n"); got != nil {
			t.Errorf("found %q in %q", got, sample[:cut])
		}
	}
}

func TestWith(t *testing.T) {
	for _, c := range []struct{ object, path, value, want string }{
		{`{"a":1}`, "b.c", `2`, `{"a":1,"b":{"c":2}}`},
		{` { "\u0061" : 1 , "b":2}`, "a", `[]`, ` { "\u0061" : [] , "b":2}`},
		{`{"a":1 ,"b":2}`, "a", ``, `{"b":2}`},
		{`{"a":1,"b":{"c":2},"d":3}`, "b.c", ``, `{"a":1,"b":{},"d":3}`},
		{`{"a":1, "b":2}`, "b", ``, `{"a":1}`},
		{`{"a":1}`, "a.b", `2`, `{"a":1}`},
		{`{"a":1`, "b", `2`, `{"a":1`},
	} {
		got := rawjson.With([]byte(c.object), append([]byte(nil), c.value...), strings.Split(c.path, ".")...)
		if string(got) != c.want {
			t.Errorf("%s with %s = %s is %s, want %s", c.object, c.path, c.value, got, c.want)
		}
	}
}

func TestReplace(t *testing.T) {
	for text, want := range map[string]string{
		`{ "a" : 1, "1" : [] , "b":2}`: `{ "a" : 1, "1" : null , "b":2}`,
		`[0, "x" ,2]`:                  `[0, null ,2]`,
		`{"a":1}`:                      `{"a":1}`,
		`1`:                            `1`,
	} {
		got := rawjson.Replace([]byte(text), func(step string, value []byte) []byte {
			if step == "1" {
				return []byte("null")
			}
			return value
		})
		if string(got) != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
