package genrt

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A scalarCheck judges a string, number or boolean, given as JSON. It returns
// what it expected instead, or "" if the value will do.
type scalarCheck func(text []byte) string

// lastScalar returns the bounds of the scalar that ends valid JSON text.
func lastScalar(text []byte) (start, end int) {
	end = len(bytes.TrimRight(text, " \t\r\n"))
	if text[end-1] != '"' {
		return bytes.LastIndexAny(text[:end], " \t\r\n:,[") + 1, end
	}
	// A quote within a string follows a backslash, and an opening one never does.
	for start = end - 2; text[start] != '"' || start > 0 && text[start-1] == '\\'; start-- {
	}
	return start, end
}

func (check scalarCheck) run(text []byte, base int) (f fault, ok bool) {
	start, end := lastScalar(text)
	if expected := check(text[start:end]); expected != "" {
		return fault{offset: base + start, expected: expected, found: peertext.Shorten(string(text[start:end]), 60)}, false
	}
	return fault{}, true
}

func (d *Decoder) checkLast(check scalarCheck) {
	if d.failed || d.opts.Stored {
		return
	}
	if f, ok := check.run(d.buf[:d.pos], 0); !ok {
		d.fail(f)
	}
}

func (e *Encoder) checkLast(check scalarCheck) {
	if e.failed || e.opts.Stored {
		return
	}
	if f, ok := check.run(e.buf[e.base:len(e.buf)-1], e.base); !ok {
		e.fail(f)
	}
}

func unquoted(text []byte) []byte {
	if text = text[1 : len(text)-1]; bytes.IndexByte(text, '\\') >= 0 {
		return unescape(nil, text)
	}
	return text
}

func length(text []byte, least, most float64) string {
	switch n := float64(utf8.RuneCount(unquoted(text))); {
	case n < least:
		return "a length of at least " + formatLimit(least)
	case n > most:
		return "a length of at most " + formatLimit(most)
	}
	return ""
}

// Length bounds the characters of the string that was just read.
func (d *Decoder) Length(least, most float64) {
	d.checkLast(func(text []byte) string { return length(text, least, most) })
}

// Length bounds the characters of the string that was just written.
func (e *Encoder) Length(least, most float64) {
	e.checkLast(func(text []byte) string { return length(text, least, most) })
}

func among(text []byte, values []string) string {
	isNumber := text[0] == '-' || isDigit(text[0])
	if slices.ContainsFunc(values, func(v string) bool {
		return v == string(text) || isNumber && rawjson.ParseDecimal(v).Compare(rawjson.ParseDecimal(string(text))) == 0
	}) {
		return ""
	}
	return english.List(values, "or")
}

// Among limits the number or boolean that was just read to some, given as JSON.
func (d *Decoder) Among(values ...string) {
	d.checkLast(func(text []byte) string { return among(text, values) })
}

// Among limits the number or boolean that was just written to some, given as JSON.
func (e *Encoder) Among(values ...string) {
	e.checkLast(func(text []byte) string { return among(text, values) })
}

// A Pattern is a regular expression that is compiled when first used. The
// generated package brings the engine, so that others do not link it.
type Pattern struct {
	Source  string
	Compile func(source string) func([]byte) bool

	once  sync.Once
	match func([]byte) bool
}

func (p *Pattern) check(text []byte) string {
	p.once.Do(func() { p.match = p.Compile(p.Source) })
	if p.match(unquoted(text)) {
		return ""
	}
	return "a string that matches " + peertext.Quote(p.Source)
}

// Match demands that the string that was just read has a match for p.
func (d *Decoder) Match(p *Pattern) { d.checkLast(p.check) }

// Match demands that the string that was just written has a match for p.
func (e *Encoder) Match(p *Pattern) { e.checkLast(p.check) }

const onlyKnown = "only the members that the schema lists"

// Closed fails for the current member, which the object may not have.
func (d *Decoder) Closed(o *Object) {
	if !d.opts.Stored {
		d.Fail(Invalid, d.pos, onlyKnown, "the member "+peertext.Quote(string(o.Key)))
	}
}

// Closed fails if x has a member, for the object may have no others.
func (e *Encoder) Closed(x *Extra) {
	if x.Len() > 0 && !e.opts.Stored {
		e.fail(fault{offset: len(e.buf), member: x.members()[0].name, expected: onlyKnown, found: "one in Extra"})
	}
}
