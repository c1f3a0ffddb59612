package transcript

import (
	"bytes"
	"regexp"
)

// An eventState is what is known of the current server-sent event.
type eventState struct {
	isEndpoint bool   // its data is a URL
	data       []byte // reused from event to event
}

// textLine consumes a line that does not start with a value, or its prefix.
func (r *Reader) textLine() {
	line, whole := r.lineAt(0)
	if !whole {
		r.skipLine()
		r.queue(Piece{Kind: TooLong, Line: r.line})
		return
	}
	field, content, isField := bytes.Cut(line, []byte(":"))
	switch name := string(field); {
	case r.headLine(line):
	case isField && name == "data":
		r.eventData()
		return
	case isField && name == "event":
		r.event.isEndpoint = string(bytes.TrimSpace(content)) == "endpoint"
	case isField && (name == "" || name == "id" || name == "retry") && (r.form == undecided || r.form == events):
	case bytes.HasPrefix(line, []byte("```")): // the fence around text pasted from Markdown
	case r.bare || r.form == plain:
		r.junkLine(line)
		return
	default:
		r.logLine(bytes.Clone(r.dropColors(line)))
		return
	}
	r.pos += len(line)
}

var objectStart = regexp.MustCompile(`(\[ *)?\{[ \t]*("|$)`)

// junkLine consumes text up to the value that ends its line, if one does.
func (r *Reader) junkLine(line []byte) {
	if r.bare && isScalar(line) {
		r.decide(plain)
		r.queue(Piece{Text: line, Line: r.line})
		r.pos += len(line)
		return
	}
	at := objectStart.FindIndex(line)
	if at == nil || at[0] == 0 || !r.bare && !bytes.Contains(line[at[0]:], []byte(`"jsonrpc"`)) {
		r.junk(line, r.line)
		r.pos += len(line)
		return
	}
	r.decide(log)
	r.junk(line[:at[0]], r.line)
	r.pos += at[0]
}

// junk reports text that is no frame, if that is a fault in a file of this form.
func (r *Reader) junk(text []byte, line int) {
	piece := Piece{Kind: Junk, Text: bytes.Clone(text[:min(len(text), 256)]), Line: line}
	switch {
	case r.form == plain:
		r.queue(piece)
	case r.form == undecided && len(r.leading) < maxLeadingLines:
		r.leading = append(r.leading, piece)
	}
}

var (
	// complaint matches how the JSON parsers of hosts and SDKs refuse a line.
	complaint = regexp.MustCompile(`(?i)failed to parse (JSON-?RPC )?message|non-JSON (line|output|message)|` +
		`unexpected (token|non-whitespace character|end of) .*JSON|(unexpected|expected|unterminated|bad|no number) .* in JSON at position|` +
		`".*" is not valid JSON|invalid JSON: expected|looking for beginning of value`)
	serverList = regexp.MustCompile(`"(mcpServers|servers)"\s*:`)
)

// noFrame takes a line or value of a log that holds no frame.
func (r *Reader) noFrame(text []byte, line int) {
	r.junk(text, line)
	if r.form == undecided {
		r.introduced = bytes.HasSuffix(bytes.TrimSpace(text), []byte(":"))
		r.listsServers = r.listsServers || serverList.Match(text)
	}
	// The search is slow, and what a server logs of its own parsing is no host's complaint.
	if !mentions(text, "JSON", "parse", "looking for") || mentions(text, "stderr") {
		return
	}
	if at := complaint.FindIndex(text); at != nil {
		said, _, _ := bytes.Cut(text[at[0]:], []byte("\n"))
		r.queue(Piece{Kind: Complaint, Text: bytes.Clone(said), Line: line + Breaks(text[:at[0]])})
	}
}

func mentions(text []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(text, []byte(word)) {
			return true
		}
	}
	return false
}

// isScalar reports whether a line starts as a JSON scalar does, and holds no object.
func isScalar(line []byte) bool {
	return line[0] == '"' || bytes.IndexByte([]byte("-0123456789tfn"), line[0]) >= 0 && !bytes.ContainsAny(bytes.TrimSpace(line), " {")
}

// eventData consumes the "data:" lines that hold one value.
func (r *Reader) eventData() {
	const field = "data:"
	first, data := r.line, r.event.data[:0]
	var value layout
	for {
		line, whole := r.lineAt(len(field))
		if !whole || len(data)+len(line) > r.limit {
			r.skipLine()
			r.queue(Piece{Kind: TooLong, Line: first})
			return
		}
		value.advance(line)
		data = append(append(data, line...), '\n')
		r.pos += len(field) + len(line)
		if value.Depth <= 0 || !r.dataGoesOn(field) {
			break
		}
		r.skipBreak()
	}
	r.event.data = data
	r.decide(events)
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0 || r.event.isEndpoint:
	case r.form == log && !r.bare:
		r.searchValue(bytes.Clone(text), first, r.http.origin(true), 0)
	default:
		r.queue(Piece{Text: text, Line: first})
	}
}

// dataGoesOn reports whether the next line has more of the same value.
func (r *Reader) dataGoesOn(field string) bool {
	next, _ := r.lineAt(r.breakAt(0))
	content, ok := bytes.CutPrefix(next, []byte(field))
	return ok && !startsFrame(bytes.TrimPrefix(content, []byte(" ")))
}
