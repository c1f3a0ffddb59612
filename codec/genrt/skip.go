package genrt

import "github.com/mcpwire/mcpwire/internal/rawjson/scan"

// space returns the offset of the first byte from i on that is not white space.
func (d *Decoder) space(i int) int {
	for uint(i) < uint(len(d.buf)) && isSpace(d.buf[i]) {
		d.sawSpace = true
		i++
	}
	return i
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }
func isDigit(c byte) bool { return c-'0' <= 9 }

// Skip checks the syntax of the next value and returns its text, which is
// part of the input. It returns nil after a fault.
func (d *Decoder) Skip() []byte {
	if d.failed {
		return nil
	}
	buf, i := d.buf, d.pos
	open, full := outermost, nestingOfDepth(d.maxDepth-d.depth)
	for {
		if open.inObject() {
			if end := scan.PlainEnd(buf, i+1); scan.Is(buf, i, '"') && endsName(buf, end) {
				i = end + 2
			} else {
				i = d.skipName(i, end)
			}
		}
		if scan.Is(buf, i, '"') {
			if end := scan.PlainEnd(buf, i+1); scan.Is(buf, end, '"') {
				i = end + 1
			} else {
				i, _ = d.scanString(i, end, false)
			}
		} else if c := byteAt(buf, i); c != '{' && c != '[' {
			i = d.scanScalar(i)
		} else if open >= full {
			i = d.skipDeeper(i, open)
		} else if i = d.space(i + 1); scan.Is(buf, i, c+2) { // '{'+2 is '}', and '['+2 is ']'
			i++
		} else {
			open = open.enter(c)
			continue
		}

		// A value has ended: close what it completes, and find the next. After a fault, i is at the end.
		for open != outermost && !scan.Is(buf, i, ',') {
			switch c := byteAt(buf, i); {
			case c == open.closer():
				i, open = i+1, open.leave()
			case isSpace(c):
				i = d.space(i)
			default:
				d.unclosed(i, open.closer())
				return nil
			}
		}
		if open == outermost {
			return d.skipTo(i)
		}
		if i++; !scan.Is(buf, i, '"') {
			i = d.space(i)
		}
	}
}

// scanScalar returns the end of the number or literal at i. Like the other scanning
// functions, it returns the end of the input after a fault.
func (d *Decoder) scanScalar(i int) (end int) {
	var word string
	switch buf := d.buf; byteAt(buf, i) {
	case 't':
		if word = "true"; scan.Has(buf, i, word) {
			return i + len(word)
		}
	case 'f':
		if word = "false"; scan.Has(buf, i, word) {
			return i + len(word)
		}
	case 'n':
		if word = "null"; scan.Has(buf, i, word) {
			return i + len(word)
		}
	default:
		return d.scanNumber(i)
	}
	for n := 0; d.at(i) == word[n]; n++ {
		i++
	}
	d.syntax(i, word)
	return len(d.buf)
}

// skipDeeper skips the container at i, for which open has no room.
func (d *Decoder) skipDeeper(i int, open nesting) (end int) {
	pos, depth := d.pos, d.depth
	d.depth += open.depth()
	if d.depth >= d.maxDepth {
		d.tooDeep(i)
	} else {
		d.pos = i
		d.Skip()
	}
	end, d.depth = d.pos, depth
	if !d.failed {
		d.pos = pos
	}
	return end
}

// skipTo moves to the end of a value and returns its text, unless there has been a fault.
func (d *Decoder) skipTo(end int) []byte {
	if d.failed {
		return nil
	}
	start := d.pos
	d.pos = end
	return d.buf[start:end:end]
}

func (d *Decoder) unclosed(i int, closer byte) { d.syntax(i, "',' or '"+string(closer)+"'") }

// skipName returns where the value of the member at start begins. The name is plain before i.
func (d *Decoder) skipName(start, i int) int {
	if d.at(start) != '"' {
		d.syntax(start, "a member name")
		return len(d.buf)
	}
	end, _ := d.scanString(start, i, false)
	return d.colon(end)
}

func (d *Decoder) colon(i int) int {
	if i = d.space(i); d.at(i) != ':' {
		d.syntax(i, "':'")
		return len(d.buf)
	}
	return d.space(i + 1)
}
