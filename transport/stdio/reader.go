package stdio

import (
	"bufio"
	"bytes"
	"io"

	"github.com/mcpwire/mcpwire/codec"
)

const (
	bufferSize    = 64 << 10
	byteOrderMark = "\xef\xbb\xbf"
)

// A reader splits a stream into frames.
type reader struct {
	in    *bufio.Reader
	limit int
	ended error // why the stream has no more
}

func newReader(in io.Reader, limit int) *reader {
	if limit <= 0 {
		limit = codec.DefaultMaxBytes
	}
	return &reader{in: bufio.NewReaderSize(in, bufferSize), limit: limit}
}

// next returns the next line that is not blank, which is good until the next call.
// For one over the limit the error is an [*oversizedLine], and reading may go on.
func (r *reader) next() ([]byte, error) {
	for r.ended == nil {
		if frame, err := r.line(); err != nil || len(frame) > 0 {
			return frame, err
		}
	}
	return nil, r.ended
}

func (r *reader) line() ([]byte, error) {
	const padding = len(byteOrderMark + "\r\n")
	line, more := r.chunk()
	if more {
		line = bytes.Clone(line)
	}
	for more && len(line)-padding <= r.limit {
		var chunk []byte
		chunk, more = r.chunk()
		line = append(line, chunk...)
	}
	line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	if frame := bytes.Trim(line, " \t\r\n"); !more && len(frame) <= r.limit {
		return frame, nil
	}
	skipped := &oversizedLine{limit: r.limit}
	skipped.add(line)
	for more {
		line, more = r.chunk()
		skipped.add(line)
	}
	return nil, skipped
}

// chunk returns as much of the current line as is buffered.
func (r *reader) chunk() (text []byte, more bool) {
	text, err := r.in.ReadSlice('\n')
	if err == bufio.ErrBufferFull {
		return text, true
	}
	r.ended = err
	return text, false
}
