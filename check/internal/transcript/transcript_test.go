package transcript_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

func ExampleReader() {
	r := transcript.NewReader(strings.NewReader("event: message\ndata: {\"id\":1}\n\n"), 1<<20)
	for piece, err := r.Next(); err == nil; piece, err = r.Next() {
		fmt.Printf("%d: %s\n", piece.Line, piece.Text)
	}
	// Output: 2: {"id":1}
}

func TestTooLongSparesTheNext(t *testing.T) {
	long := `{"a":"` + strings.Repeat("x", 1<<20)
	for _, first := range []string{long + `"}`, long, "sent " + long, "data: " + long} {
		r := transcript.NewReader(strings.NewReader(first+"\n"+`{"jsonrpc":"2.0"}`), 100)
		var got []string
		for piece, err := r.Next(); err == nil; piece, err = r.Next() {
			got = append(got, fmt.Sprint(piece.Line, piece.Kind == transcript.TooLong, len(piece.Text)))
		}
		if want := []string{"1 true 0", "2 false 17"}; !slices.Equal(got, want) {
			t.Errorf("%.12s: got %q, want %q", first, got, want)
		}
	}
}

// Each of these would take minutes if it were read again from every opening.
func TestUnclosedOpeningsAreNotReadAgain(t *testing.T) {
	testenv.SkipUnlessFull(t)
	const frame = `{"jsonrpc":"2.0","method":"ping"}`
	for opening, n := range map[string]int{"'{ ": 100_000, `'{\ `: 100_000, "{'id': ": 20_000, "{\n[x] ": 10_000} {
		r := transcript.NewReader(strings.NewReader("[x] "+strings.Repeat(opening, n)+"\n[y] sent "+frame), 1<<20)
		var last string
		for piece, err := r.Next(); err == nil; piece, err = r.Next() {
			last = string(piece.Text)
		}
		if last != frame {
			t.Errorf("after many of %q: got %.40q, want the frame", opening, last)
		}
	}
}
