package genrt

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

// word returns the end of a literal. Like the other scanning functions, it
// returns the end of the input after a fault.
func (d *Decoder) word(i int, word string) int {
	if end := i + len(word); end <= len(d.buf) && string(d.buf[i:end]) == word {
		return end
	}
	for n := 0; d.at(i) == word[n]; n++ {
		i++
	}
	d.syntax(i, word)
	return len(d.buf)
}

// Skip checks the syntax of the next value and returns its text, which is
// part of the input. It returns nil after a fault.
func (d *Decoder) Skip() []byte {
	if d.failed {
		return nil
	}
	buf, i := d.buf, d.pos
	var closer byte // of the innermost open container, or 0
	d.closers = d.closers[:0]
	for {
		if closer == '}' {
			if end := plainEnd(buf, i+1); byteAt(buf, i) == '"' && endsName(buf, end) {
				i = end + 2
			} else {
				i = d.skipName(i, end)
			}
		}
		switch c := byteAt(buf, i); c {
		case '"':
			if end := plainEnd(upToLong(buf, i), i+1); byteAt(buf, end) == '"' {
				i = end + 1
			} else {
				i, _ = d.scanString(i, end, false)
			}
		case '{', '[':
			if d.depth+len(d.closers) >= d.maxDepth {
				d.tooDeep(i)
				return nil
			}
			i = d.space(i + 1)
			if byteAt(buf, i) != c+2 { // '{'+2 is '}', and '['+2 is ']'
				d.closers = append(d.closers, closer)
				closer = c + 2
				continue
			}
			i++
		case 't':
			i = d.word(i, "true")
		case 'f':
			i = d.word(i, "false")
		case 'n':
			i = d.word(i, "null")
		default:
			i = d.scanNumber(i)
		}

		// A value has ended: close what it completes, and find the next. After a fault, i is at the end.
		for closer != 0 && byteAt(buf, i) != ',' {
			switch c := byteAt(buf, i); {
			case c == closer:
				last := len(d.closers) - 1
				closer, d.closers = d.closers[last], d.closers[:last]
				i++
			case isSpace(c):
				i = d.space(i)
			default:
				d.unclosed(i, closer)
				return nil
			}
		}
		if closer == 0 {
			return d.skipTo(i)
		}
		i++
		if byteAt(buf, i) <= ' ' {
			i = d.space(i)
		}
	}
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
