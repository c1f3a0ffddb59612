package tap

import (
	"bytes"

	"github.com/mcpwire/mcpwire/tables"
)

// events finds the data of a stream's message events in the pieces that pass. As
// for a client, an event counts only once its blank line has come.
type events struct {
	exchange   *exchange
	line, data buffer
	kind       string
	afterCR    bool
}

func (e *events) write(p []byte) {
	for len(p) > 0 {
		if e.afterCR {
			p, e.afterCR = bytes.TrimPrefix(p, []byte("\n")), false
		}
		end := bytes.IndexAny(p, "\r\n")
		if end < 0 {
			e.line.add(p)
			return
		}
		e.line.add(p[:end])
		e.endLine()
		e.afterCR, p = p[end] == '\r', p[end+1:]
	}
}

func (e *events) endLine() {
	line := bytes.TrimPrefix(e.line.data, []byte("\ufeff"))
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch {
	case e.line.tooLong:
		e.data.tooLong = true
	case len(line) == 0:
		e.endEvent()
	case string(name) == "event":
		e.kind = string(value)
	case string(name) == "data":
		if len(e.data.data) > 0 {
			e.data.add([]byte("\n"))
		}
		e.data.add(value)
	}
	e.line = buffer{}
}

func (e *events) endEvent() {
	switch x := e.exchange; e.kind {
	case "", "message":
		e.data.flush(x.recorder, x.record(tables.Server))
	case "endpoint": // HTTP+SSE, whose client posts elsewhere, unrecorded
		x.recorder.skip()
	}
	e.data, e.kind = buffer{}, ""
}
