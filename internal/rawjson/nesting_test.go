package rawjson

import "testing"

func TestNestingIgnoresBracketsInStrings(t *testing.T) {
	for text, want := range map[string]int{`{"a":[`: 2, `{"}":"\"]"`: 1, `["\\"]`: 0} {
		var n Nesting
		for _, c := range []byte(text) {
			n.Step(c)
		}
		if n.Depth != want {
			t.Errorf("%s: depth %d, want %d", text, n.Depth, want)
		}
	}
}
