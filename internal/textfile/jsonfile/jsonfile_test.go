package jsonfile

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func ExampleValue_At() {
	root, _ := Read("a.json", []byte("{\n  \"a/b\": [1.50, {}]\n}"))
	fmt.Printf("%s is %s\n", root.At("a/b", "0"), root.Find("a/b", "0").Source())
	fmt.Println(root.At("a/b", "1", "gone"))
	// Output:
	// a.json:2:11: /a~1b/0 is 1.50
	// a.json:2:17: /a~1b/1/gone
}

func TestPlainAgreesWithEncodingJSON(t *testing.T) {
	for _, text := range []string{`7`, ` -1.0e3 `, `"a\"\u00e9"`, `[]`, `null`, `{"":{"a:,":[true,false,null,"]",[ ]]} , "b" : 0}`} {
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		got, err := Read("f", []byte(text))
		if err != nil || !reflect.DeepEqual(got.Plain(), want) || string(got.Source()) != strings.TrimSpace(text) {
			t.Errorf("%s: got %#v from %s, %v", text, got.Plain(), got.Source(), err)
		}
	}
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":             "f:1:1: the file is empty, and should hold JSON",
		"[\r\n\"é\",]": "f:2:5: invalid character ']' looking for beginning of value",
		"[\"\xff\"]":   "f:1:3: invalid UTF-8",
		strings.Repeat("[", 300) + strings.Repeat("]", 300): "f:1:257: nested more than 256 deep",
		"{\"a\":1,\n\"a\":{\"b\":1,\"b\":2}}":               "f:2:1: /a: duplicate member; the first is on line 1\nf:2:12: /a/b: duplicate member; the first is on line 2",
	} {
		if _, err := Read("f", []byte(text)); err == nil || err.Error() != want {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}
