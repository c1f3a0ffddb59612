package genrt

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

func TestLongTextKeepsItsChecks(t *testing.T) {
	plain := strings.Repeat("x", 2*scan.LongText+64)
	for at := range len(plain) {
		for _, odd := range []string{"\n", `"`, "é", "\xff"} {
			s := plain[:at] + odd + plain[at:]
			var got string
			err := Decode("", AppendText(nil, s), Options{}, func(d *Decoder) { got = d.Text() })
			if want := strings.ToValidUTF8(s, "\uFFFD"); err != nil || got != want {
				t.Fatalf("%q at %d did not come back: %v", odd, at, err)
			}
			if err := Decode("", []byte(`"`+s+`"`), Options{}, func(d *Decoder) { d.Skip() }); (err == nil) != (odd == "é") {
				t.Fatalf("%q at %d, unescaped: got %v", odd, at, err)
			}
		}
	}
}

func TestEscapingAgreesWithTheStandardLibrary(t *testing.T) {
	r, letters := rand.New(rand.NewPCG(1, 2)), []rune("\"\"\\\\#]  ab\n\t\r\x00\x01\x1f\x7fé語")
	for range 5000 {
		runes := make([]rune, r.IntN(80))
		for i := range runes {
			runes[i] = letters[r.IntN(len(letters))]
		}
		want, _ := json.Marshal(string(runes))
		got := AppendText(make([]byte, 0, r.IntN(100)), string(runes))
		if !bytes.Equal(got, want) {
			t.Fatalf("got %s, want %s", got, want)
		}
		var back string
		if err := Decode("", got, Options{}, func(d *Decoder) { back = d.Text() }); err != nil || back != string(runes) {
			t.Fatalf("%s reads as %q, %v", got, back, err)
		}
	}
}
