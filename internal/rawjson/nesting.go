package rawjson

// A Nesting tracks the brackets of JSON text that arrives in pieces.
type Nesting struct {
	// Depth counts the objects and arrays that are open.
	Depth             int
	inString, escaped bool
}

// Step takes the next byte. It reports whether that byte lies outside every
// string, as an opening quote does.
func (n *Nesting) Step(c byte) (outsideString bool) {
	switch {
	case n.escaped:
		n.escaped = false
		return false
	case n.inString:
		n.inString, n.escaped = c != '"', c == '\\'
		return false
	case c == '"':
		n.inString = true
	case c == '{' || c == '[':
		n.Depth++
	case c == '}' || c == ']':
		n.Depth--
	}
	return true
}

// EndLine closes any open string, since none spans lines.
func (n *Nesting) EndLine() { n.inString, n.escaped = false, false }
