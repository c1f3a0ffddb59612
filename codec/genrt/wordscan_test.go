package genrt

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMasksFindTheFirstByte(t *testing.T) {
	for pair := range 1 << 16 {
		a, b := byte(pair), byte(pair>>8)
		w := load64([]byte{'x', 'x', a, b, '"', 'x', 'x', 'x'})
		first := func(is func(byte) bool) int {
			switch {
			case is(a):
				return 2
			case is(b):
				return 3
			}
			return 4
		}
		if got, want := firstByte(stops(w)), first(isStop); got != want {
			t.Fatalf("stops in %#x %#x: got %d, want %d", a, b, got, want)
		}
		if got, want := firstByte(special(w)), first(func(c byte) bool { return isStop(c) || c >= 0x80 }); got != want {
			t.Fatalf("special in %#x %#x: got %d, want %d", a, b, got, want)
		}
	}
}

func TestValidUTF8AgreesWithTheStandardLibrary(t *testing.T) {
	pad := strings.Repeat("x", 64)
	for pair := range 1 << 16 {
		for _, rest := range []string{"", "\x80", "\xbf\x80", "\x80\xc0", "\x80\x80\x80"} {
			// The sequence straddles two blocks, or ends one, or ends the text.
			s := string([]byte{byte(pair >> 8), byte(pair)}) + rest
			for _, s := range []string{s, pad[:30] + s + pad, pad[:31] + s[:1] + pad[:32] + s[1:]} {
				if validUTF8(s) != utf8.ValidString(s) {
					t.Fatalf("%q: got %t", s, validUTF8(s))
				}
			}
		}
	}
}

func TestLongTextKeepsItsChecks(t *testing.T) {
	plain := strings.Repeat("x", 3*longText)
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
