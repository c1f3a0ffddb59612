package genrt

import (
	"unicode/utf16"
	"unicode/utf8"
)

// What follows is how a decoder differs under [Options.Verbatim].

// skipText checks a string, and makes nothing of it.
func (d *Decoder) skipText() {
	if d.Peek() == '"' {
		d.Skip()
	} else {
		d.Mismatch("a string")
	}
}

// scanWholeRune returns the end of the valid \u escape at i, or of the pair that it starts.
func (d *Decoder) scanWholeRune(i int) int {
	const length = len(`\u0000`)
	switch first := codeUnit(d.buf[i:]); {
	case !utf16.IsSurrogate(first):
		return i + length
	case utf16.DecodeRune(first, codeUnit(d.buf[i+length:])) == utf8.RuneError:
		d.Fail(Invalid, i, "a whole character", "a lone surrogate")
	}
	return i + 2*length
}

func (d *Decoder) refuseForeign() {
	d.Fail(Unsupported, d.pos, "only this revision's members", "one of another's")
}
