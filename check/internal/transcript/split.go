package transcript

import (
	"bytes"
	"encoding/json"
)

// A splitFrame is one that a string left unfinished. A logger that records each
// read, or limits its records as Docker does, goes on in the next such field.
type splitFrame struct {
	field  string
	piece  Piece
	layout layout
}

// beginSplitFrame holds a frame back if it is unfinished.
func (r *Reader) beginSplitFrame(field string, piece Piece) bool {
	s := &splitFrame{field: field, piece: piece}
	if s.layout.advance(piece.Text) < len(piece.Text) || s.layout.Depth <= 0 {
		return false
	}
	r.endSplitFrame()
	r.decide(log)
	s.piece.Text = bytes.Clone(piece.Text)
	r.split = s
	return true
}

// continueSplitFrame takes the start of a string if that goes on with the
// unfinished frame, and returns the rest.
func (r *Reader) continueSplitFrame(f field) (rest []byte, taken bool) {
	s := r.split
	if s == nil || s.field != f.name {
		return f.text, false
	}
	n := s.layout.advance(f.text)
	joined := append(s.piece.Text, f.text[:n]...)
	switch {
	case s.layout.Depth <= 0 && json.Valid(joined):
		s.piece.Text = joined
		r.endSplitFrame()
	case s.layout.Depth > 0 && n == len(f.text) && len(joined) <= r.limit && !mentions(f.text, `"jsonrpc"`):
		s.piece.Text = joined
	default:
		r.endSplitFrame()
		return f.text, false
	}
	return f.text[n:], true
}

// endSplitFrame queues the frame that was held back, as far as it came.
func (r *Reader) endSplitFrame() {
	if r.split != nil {
		r.queue(r.split.piece)
		r.split = nil
	}
}
