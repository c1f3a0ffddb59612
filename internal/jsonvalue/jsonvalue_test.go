package jsonvalue_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

func ExampleKey() {
	for _, text := range []string{`{"b":150,"a":-0.0}`, `{"a":0,"b":0.15E3}`, `{"a":0,"b":-15}`} {
		doc, _ := jsonvalue.Parse([]byte(text), 8)
		fmt.Println(jsonvalue.Key(doc.Root))
	}
	// Output:
	// {"a":0,"b":15e1,}
	// {"a":0,"b":15e1,}
	// {"a":0,"b":-15e0,}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`[{"a/b":1,"a\/b":2}]`:          `"/0/a~1b" appears twice`,
		`{"a":{"a":1},"":2,"b":3,"":4}`: `"/" appears twice`,
		"[1,\"\xff\"]":                  `"/1" holds invalid UTF-8`,
		`[[[[]]]]`:                      `"/0/0/0" is nested too deeply`,
		strings.Repeat("[", 20_000):     `is nested too deeply`,
		`{"n":1e-1001}`:                 `"/n" is a number`,
		`{"n":1e99999999999999999999}`:  `"/n" is a number`,
		`{"n":}`:                        `is not JSON`,
		``:                              `is not JSON`,
	} {
		if _, err := jsonvalue.Parse([]byte(text), 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
		if err := jsonvalue.Check([]byte(text), 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: Check gives %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(` {"a" : [1.5e3, -0, true, false, null, {}, []], "\u00e9\\": "\ud800\""} `))
	f.Add([]byte(`7`))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := jsonvalue.Parse(data, 64)
		if checked := jsonvalue.Check(data, 64); (checked == nil) != (err == nil) {
			t.Fatalf("Parse gives %v, and Check %v", err, checked)
		}
		if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(doc.Root, want) {
			t.Errorf("got %#v; encoding/json reads %#v, %v", doc.Root, want, err)
		}
	})
}
