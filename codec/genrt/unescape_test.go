package genrt

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Reading unescapes as it checks, and skipping only checks.
func TestReadingAndSkippingTextAgree(t *testing.T) {
	sound := []string{"x", "seven b", "é", "🙂", `\n`, `\\`, `\"`, `\/`, `\u00e9`, `\ud83d\ude00`, `\ud83d`, `\ude00`}
	faults := []string{"\n", "\x00", "\xff", "\xc3", `\x`, `\u12`, `\u12g4`, `\`, `"`}
	r := rand.New(rand.NewPCG(1, 1))
	refused := 0
	for range 20_000 {
		var b strings.Builder
		for range r.IntN(12) {
			pieces := sound
			if r.IntN(12) == 0 {
				pieces = faults
			}
			b.WriteString(pieces[r.IntN(len(pieces))])
		}
		data := []byte(`"` + b.String() + [...]string{`"`, `"`, `"         `, ""}[r.IntN(4)])

		var got, want string
		readErr := Decode("", data, Options{}, func(d *Decoder) { got = d.Text() })
		skipErr := Decode("", data, Options{}, func(d *Decoder) { d.Skip() })
		switch {
		case fmt.Sprint(readErr) != fmt.Sprint(skipErr):
			t.Fatalf("%q: reading gives %v, and skipping %v", data, readErr, skipErr)
		case readErr != nil:
			refused++
		case json.Unmarshal(data, &want) != nil || got != want:
			t.Fatalf("%q: read %q, want %q", data, got, want)
		}
	}
	if refused < 5_000 || refused > 15_000 {
		t.Errorf("%d of the strings were refused, so one side is hardly tested", refused)
	}
}
