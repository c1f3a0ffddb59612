package genrt

import (
	"math/rand/v2"
	"testing"
)

func TestSkipFollowsAnyDepth(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for depth := 1; depth < 140; depth++ {
		var opening, closing string
		for range depth {
			if r.IntN(2) == 0 {
				opening, closing = opening+`[0,`, `,1]`+closing
			} else {
				opening, closing = opening+`{"a":`, `,"b":1}`+closing
			}
		}
		text := opening + "null" + closing
		skip := func(text string, most int) (skipped []byte, err error) {
			err = Decode("", []byte(text), Options{MaxDepth: most}, func(d *Decoder) { skipped = d.Skip() })
			return skipped, err
		}
		if skipped, err := skip(text, depth); err != nil || string(skipped) != text {
			t.Fatalf("%s: got %s, %v", text, skipped, err)
		}
		if _, err := skip(text, depth-1); depth > 1 && (err == nil || err.(*Error).Cause != Limit) {
			t.Fatalf("%s with a limit of %d: got %v", text, depth-1, err)
		}
		for i := len(text) - len(closing); i < len(text); i++ {
			if other, isCloser := map[byte]string{']': "}", '}': "]"}[text[i]]; isCloser {
				if _, err := skip(text[:i]+other+text[i+1:], depth); err == nil || err.(*Error).Offset != i {
					t.Fatalf("%s with the wrong bracket at %d: got %v", text, i, err)
				}
			}
		}
	}
}
