package rawjson_test

import (
	"fmt"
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
