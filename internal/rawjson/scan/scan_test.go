package scan

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMasksFindTheFirstByte(t *testing.T) {
	for pair := range 1 << 16 {
		a, b := byte(pair), byte(pair>>8)
		w := Load64([]byte{'x', 'x', a, b, '"', 'x', 'x', 'x'})
		first := func(is func(byte) bool) int {
			switch {
			case is(a):
				return 2
			case is(b):
				return 3
			}
			return 4
		}
		if got, want := FirstByte(Stops(w)), first(IsStop); got != want {
			t.Fatalf("stops in %#x %#x: got %d, want %d", a, b, got, want)
		}
		if IsStop(b) && Stops(w)&(0x80<<24) == 0 {
			t.Fatalf("stops in %#x %#x: the second is missing", a, b)
		}
		if got, want := FirstByte(Special(w)), first(func(c byte) bool { return IsStop(c) || c >= 0x80 }); got != want {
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
				if ValidUTF8(s) != utf8.ValidString(s) {
					t.Fatalf("%q: got %t", s, ValidUTF8(s))
				}
			}
		}
	}
}
