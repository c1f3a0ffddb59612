package genrt

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestFloatsHaveTheirShortestDigits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		short := float64(r.Int64N(int64(math.Pow10(1+r.IntN(18))))) / math.Pow10(r.IntN(4))
		for _, f := range []float64{short, -short, math.Nextafter(short+1, 0), math.Nextafter(short+1, math.Inf(1))} {
			if got, want := string(appendFloat(nil, f)), strconv.FormatFloat(f, 'f', -1, 64); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func TestTextReadsBackWhateverRoomTheBufferHas(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"a", "plain words ", `"`, `""""`, `\`, "\n", "\x00", "\x1f", "é", "日本語", "/"}
	for range 5000 {
		var text strings.Builder
		for range r.IntN(20) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		written := AppendText(append(make([]byte, 0, r.IntN(80)), ' '), text.String())
		var got string
		if err := json.Unmarshal(written, &got); err != nil || got != text.String() {
			t.Fatalf("%q was written as %s: %v", text.String(), written, err)
		}
		if got := unescape(make([]byte, r.IntN(80)), written[2:len(written)-1]); string(got) != text.String() {
			t.Fatalf("%s was read as %q", written, got)
		}
	}
}
