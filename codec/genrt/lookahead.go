package genrt

import (
	"bytes"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/rawjson/scan"
)

// Absent is what Tag finds in an object without the member. Not being UTF-8,
// it is no value that a member can have.
const Absent = "\xff"

var (
	absent  = [...]byte{0xff}
	notText = [...]byte{0xfe}
)

// Tag looks ahead for a string member of the next value.
func (d *Decoder) Tag(name string) []byte {
	if tag, ok := d.leadingTag(name); ok {
		return tag
	}
	i := d.find(d.pos, name)
	switch {
	case i < 0:
		return absent[:]
	case d.at(i) != '"':
		return notText[:]
	}
	return d.peekText(i, rawjson.StringEnd(d.buf, i))
}

// leadingTag is the usual case of Tag: a plain value, first and without white space.
func (d *Decoder) leadingTag(name string) (tag []byte, ok bool) {
	rest, n := d.buf[d.pos:], len(name)+len(`{"":"`)
	if len(rest) < n+16 || !scan.Has(rest, 0, `{"`) || !scan.Has(rest, n-3, `":"`) || !scan.Has(rest, 2, name) {
		return nil, false
	}
	rest = rest[n:]
	end := scan.FirstByte(scan.Special(scan.Load64(rest)))
	if end == 8 {
		end += scan.FirstByte(scan.Special(scan.Load64(rest[8:])))
	}
	return rest[:end], end < 16 && rest[end] == '"'
}

// Guess runs read on what seems to be the value of one of the input's last
// members, given as JSON with its colon. The decoder stays where it was. The
// caller must confirm the guess when it gets there.
func (d *Decoder) Guess(key string, read func()) (ok bool) {
	pos, first := d.pos, max(d.pos+len(key), len(d.buf)-160)
	end := len(d.buf)
	for end >= first && (d.buf[end-1] != ':' || string(d.buf[end-len(key):end]) != key) {
		end--
	}
	if end < first || d.failed {
		return false
	}
	d.pos = d.space(end)
	read()
	ok = !d.failed
	d.rewind(pos, d.depth)
	return ok
}

// Has looks ahead for a member of the next value, or a member of that member.
func (d *Decoder) Has(path ...string) bool {
	i := d.pos
	for _, name := range path {
		i = d.find(i, name)
	}
	return i >= 0
}

// find returns the offset of a member's value in the object at i, or -1. It
// checks nothing, for whatever it passes over is read properly afterwards.
func (d *Decoder) find(i int, name string) int {
	for separator := byte('{'); d.at(i) == separator; separator = ',' {
		start := d.space(i + 1)
		if d.at(start) != '"' {
			break
		}
		end := rawjson.StringEnd(d.buf, start)
		i = d.space(d.space(end) + 1)
		if string(d.peekText(start, end)) == name {
			return i
		}
		// Whatever stands before the next separator is for the reader to refuse.
		for i = rawjson.ValueEnd(d.buf, i); isSpace(d.at(i)); {
			i = rawjson.ValueEnd(d.buf, i+1)
		}
	}
	return -1
}

func (d *Decoder) peekText(start, end int) []byte {
	if end > len(d.buf) {
		return notText[:]
	}
	text := d.buf[start+1 : end-1]
	if bytes.IndexByte(text, '\\') >= 0 {
		d.scratch = unescape(d.scratch, text)
		return d.scratch
	}
	return text
}
