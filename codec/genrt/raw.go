package genrt

import (
	"encoding/json"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// Raw reads a value as text, checked against the rule in force.
func (d *Decoder) Raw(rules []Rule) json.RawMessage { return d.copyBytes(d.rawText(rules)) }

func (d *Decoder) rawText(rules []Rule) []byte {
	start := d.pos
	if d.checkRules(rules); d.failed {
		return nil
	}
	return d.buf[start:d.pos]
}

// Raw writes JSON text, checked against the rule in force and without its
// white space, so that a frame is always one line. Empty text stands for {}
// where the rule asks for any object.
func (e *Encoder) Raw(text json.RawMessage, rules []Rule) {
	switch {
	case (len(text) == 0 || string(text) == "{}" && e.depth < e.maxDepth) && e.wantsAnyObject(rules):
		e.buf = append(e.buf, "{},"...)
		return
	case len(text) == 0:
		e.Nil("a JSON value")
		return
	}
	d := e.checker(text)
	d.allowBoolSchemas = true
	d.checkRules(rules)
	switch d.finish(); {
	case d.failed:
		e.failAsChecker(d, len(e.buf))
		e.buf = append(e.buf, text...)
	case d.sawSpace || len(d.boolSchemas) > 0:
		e.buf = compact(e.buf, text, d.boolSchemas)
	default:
		e.buf = append(e.buf, text...)
	}
	e.buf = append(e.buf, ',')
}

// checker returns a strict decoder for text that is written at the current depth.
func (e *Encoder) checker(text []byte) *Decoder {
	d := &e.check
	d.scope, d.depth, d.maxDepth, d.opts.Stored = e.scope, e.depth, e.maxDepth, e.opts.Stored
	d.failed, d.sawSpace, d.allowBoolSchemas, d.boolSchemas = false, false, false, d.boolSchemas[:0]
	d.start(text)
	return d
}

// failAsChecker takes over the checker's fault, in text that is written at start.
func (e *Encoder) failAsChecker(d *Decoder, start int) {
	d.fault.offset += start
	e.fail(d.fault)
}

// compact appends valid JSON without its white space, and with the boolean
// schemas at the given offsets in their object form.
func compact(dst, text []byte, boolSchemas []int) []byte {
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '"':
			end := rawjson.StringEnd(text, i)
			dst, i = append(dst, text[i:end]...), end
		case len(boolSchemas) > 0 && boolSchemas[0] == i:
			boolSchemas = boolSchemas[1:]
			if c == 't' {
				dst, i = append(dst, `{}`...), i+len("true")
			} else {
				dst, i = append(dst, `{"not":{}}`...), i+len("false")
			}
		case isSpace(c):
			i++
		default:
			dst, i = append(dst, c), i+1
		}
	}
	return dst
}
