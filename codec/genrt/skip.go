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
	start, i := d.pos, d.pos
	closers := d.closers[:0]
	for !d.failed {
		switch c := d.at(i); c {
		case '"':
			i, _ = d.scanString(i, false)
		case '{', '[':
			if d.depth+len(closers) >= d.maxDepth {
				d.tooDeep(i)
				return nil
			}
			closer := c + 2 // '{'+2 is '}', and '['+2 is ']'
			if i = d.space(i + 1); d.at(i) == closer {
				i++
				break
			}
			closers = append(closers, closer)
			if c == '{' {
				i = d.skipKey(i)
			}
			continue
		case 't':
			i = d.word(i, "true")
		case 'f':
			i = d.word(i, "false")
		case 'n':
			i = d.word(i, "null")
		default:
			i = d.scanNumber(i)
		}

		// A value has ended: close what it completes, and find the next.
		for !d.failed {
			if len(closers) == 0 {
				d.pos, d.closers = i, closers
				return d.buf[start:i:i]
			}
			closer := closers[len(closers)-1]
			i = d.space(i)
			if c := d.at(i); c == ',' {
				if i = d.space(i + 1); closer == '}' {
					i = d.skipKey(i)
				}
				break
			} else if c != closer {
				d.unclosed(i, closer)
			}
			closers = closers[:len(closers)-1]
			i++
		}
	}
	return nil
}

func (d *Decoder) unclosed(i int, closer byte) { d.syntax(i, "',' or '"+string(closer)+"'") }

// skipKey returns the start of the value of the member at i.
func (d *Decoder) skipKey(i int) int {
	if d.at(i) != '"' {
		d.syntax(i, "a member name")
		return len(d.buf)
	}
	if i, _ = d.scanString(i, false); d.isBareColon(i) {
		return i + 1
	}
	return d.colon(i)
}

// isBareColon reports a colon without white space: the usual case, small enough to be inlined.
func (d *Decoder) isBareColon(i int) bool { return d.at(i) == ':' && d.at(i+1) > ' ' }

func (d *Decoder) colon(i int) int {
	if i = d.space(i); d.at(i) != ':' {
		d.syntax(i, "':'")
		return len(d.buf)
	}
	return d.space(i + 1)
}
