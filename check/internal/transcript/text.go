package transcript

import "bytes"

// An eventState is what is known of the current server-sent event.
type eventState struct {
	isEndpoint bool   // its data is a URL
	data       []byte // reused from event to event
}

// textLine consumes a line that does not start with a value, or its prefix.
func (r *Reader) textLine() (Piece, bool) {
	line, whole := r.lineAt(0)
	if !whole {
		r.skipLine()
		return Piece{Kind: TooLong, Line: r.line}, true
	}
	field, content, isField := bytes.Cut(line, []byte(":"))
	switch name := string(field); {
	case isField && name == "data":
		return r.eventData()
	case isField && name == "event":
		r.event.isEndpoint = string(bytes.TrimSpace(content)) == "endpoint"
	case isField && (name == "" || name == "id" || name == "retry") && (r.isLog || !r.started):
	case bytes.HasPrefix(line, []byte("```")): // the fence around text pasted from Markdown
	case r.inHeaders && isField || bytes.HasPrefix(line, []byte("HTTP/")):
		r.inHeaders = true
	default:
		return r.logLine(line)
	}
	r.pos += len(line)
	return Piece{}, false
}

func (r *Reader) logLine(line []byte) (Piece, bool) {
	if r.bare && isScalar(line) {
		r.begin(false)
		r.pos += len(line)
		return Piece{Text: line, Line: r.line}, true
	}
	if start := r.frameStart(line); start > 0 {
		if r.begin(true); !r.isLog {
			r.ready = append(r.ready, Piece{Kind: Junk, Text: excerpt(line[:start]), Line: r.line})
		}
		r.pos, r.inLogLine = r.pos+start, true
		piece := r.value()
		return piece, r.bare || piece.Kind != Value || mentionsEnvelope(piece.Text)
	}
	r.pos += len(line)
	if !r.started && len(r.leading) < maxLeadingLines {
		r.leading = append(r.leading, Piece{Kind: Junk, Text: excerpt(line), Line: r.line})
	}
	return Piece{Kind: Junk, Text: line, Line: r.line}, r.started && !r.isLog
}

// suffix consumes some of what follows a frame on a log's line, which may be
// another, as in "request=... response=...".
func (r *Reader) suffix() (Piece, bool) {
	if r.bare || !r.startsWith(`{"`) {
		r.pos++
		return Piece{}, false
	}
	piece := r.value()
	return piece, piece.Kind != Value || bytes.Contains(piece.Text, []byte(`"jsonrpc"`))
}

func excerpt(text []byte) []byte { return bytes.Clone(text[:min(len(text), 256)]) }

// isScalar reports whether a line starts as a JSON scalar does, and holds no object.
func isScalar(line []byte) bool {
	return line[0] == '"' || bytes.IndexByte([]byte("-0123456789tfn"), line[0]) >= 0 && !bytes.ContainsAny(bytes.TrimSpace(line), " {")
}

// frameStart returns where the frame in a log line starts, or -1. The prefix may
// hold braces of its own, and even a JSON object.
func (r *Reader) frameStart(line []byte) int {
	for i := 0; ; {
		n := bytes.IndexByte(line[i:], '{')
		if n < 0 {
			return -1
		}
		i += n
		rest := bytes.TrimLeft(line[i+1:], " \t")
		if len(rest) > 0 && rest[0] != '"' {
			i++
			continue
		}
		var object layout
		end := i + object.advance(line[i:])
		if !r.bare && object.Depth <= 0 && !mentionsEnvelope(line[i:end]) {
			i = end
			continue
		}
		if before := bytes.TrimRight(line[:i], " "); bytes.HasSuffix(before, []byte("[")) {
			return len(before) - 1
		}
		return i
	}
}

// mentionsEnvelope tells a frame, even a broken one, from other JSON in a log.
func mentionsEnvelope(text []byte) bool {
	has := func(name string) bool { return bytes.Contains(text, []byte(name)) }
	return has(`"jsonrpc"`) || has(`"id"`) && (has(`"method"`) || has(`"result"`) || has(`"error"`))
}

// eventData consumes the "data:" lines that hold one value.
func (r *Reader) eventData() (Piece, bool) {
	const field = "data:"
	piece, data := Piece{Line: r.line}, r.event.data[:0]
	var value layout
	for {
		line, whole := r.lineAt(len(field))
		if !whole || len(data)+len(line) > r.limit {
			r.skipLine()
			return Piece{Kind: TooLong, Line: piece.Line}, true
		}
		value.advance(line)
		data = append(append(data, line...), '\n')
		r.pos += len(field) + len(line)
		if value.Depth <= 0 || !r.dataGoesOn(field) {
			break
		}
		r.skipBreak()
	}
	r.event.data, piece.Text = data, bytes.TrimSpace(data)
	r.begin(true)
	return piece, len(piece.Text) > 0 && !r.event.isEndpoint
}

// dataGoesOn reports whether the next line has more of the same value.
func (r *Reader) dataGoesOn(field string) bool {
	next, _ := r.lineAt(r.breakAt(0))
	content, ok := bytes.CutPrefix(next, []byte(field))
	return ok && !startsFrame(bytes.TrimPrefix(content, []byte(" ")))
}
