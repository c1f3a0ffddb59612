package textfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// An EncodingError reports UTF-16 input that spells no text.
type EncodingError struct {
	Offset int64 // in the undecoded input
	Cause  string
}

func (e *EncodingError) Error() string {
	return fmt.Sprintf("invalid UTF-16 at byte %d: %s", e.Offset, e.Cause)
}

const utf8Mark = "\xef\xbb\xbf"

type encoding struct {
	order binary.ByteOrder // nil for UTF-8
	mark  int              // the length of the byte-order mark
}

func detect(start []byte) encoding {
	switch {
	case bytes.HasPrefix(start, []byte(utf8Mark)):
		return encoding{mark: len(utf8Mark)}
	case len(start) < 2:
		return encoding{}
	case start[0] == 0xff && start[1] == 0xfe:
		return encoding{binary.LittleEndian, 2}
	case start[0] == 0xfe && start[1] == 0xff:
		return encoding{binary.BigEndian, 2}
	case start[0] != 0 && start[1] == 0:
		return encoding{order: binary.LittleEndian}
	case start[0] == 0 && start[1] != 0:
		return encoding{order: binary.BigEndian}
	}
	return encoding{}
}

// NewReader returns a reader that decodes r as [Decode] does. Past the first
// two bytes it never waits for more input while it has text to return, so it
// can follow a live stream.
func NewReader(r io.Reader) io.Reader { return &reader{in: bufio.NewReader(r)} }

type reader struct {
	in      *bufio.Reader
	started bool
	order   binary.ByteOrder
	offset  int64
	text    bytes.Buffer // decoded, and not yet returned
	err     error        // returned once text is drained
}

func (r *reader) Read(p []byte) (int, error) {
	if !r.started {
		r.start()
	}
	if r.text.Len() == 0 && r.err == nil {
		if r.order == nil {
			return r.in.Read(p)
		}
		r.fill()
	}
	if r.text.Len() == 0 {
		return 0, r.err
	}
	return r.text.Read(p)
}

func (r *reader) start() {
	r.started = true
	first, err := r.in.Peek(2)
	if string(first) == utf8Mark[:2] {
		first, err = r.in.Peek(len(utf8Mark))
	}
	if err != nil {
		r.text.Write(first)
		r.err = err
		return
	}
	enc := detect(first)
	r.order = enc.order
	r.skip(enc.mark)
}

// fill waits for one character, then decodes all that have arrived with it.
func (r *reader) fill() {
	for r.err == nil {
		data, _ := r.in.Peek(r.in.Buffered()) // cannot fail
		c, size := r.decodeRune(data)
		switch {
		case c < 0:
			r.err = &EncodingError{r.offset, "a surrogate without its pair"}
		case size > 0:
			r.text.WriteRune(c)
			r.skip(size)
		case r.text.Len() > 0:
			return
		default:
			if _, r.err = r.in.Peek(len(data) + 1); r.err == io.EOF && len(data) > 0 {
				r.err = &EncodingError{r.offset, "the input ends inside a character"}
			}
		}
	}
}

// decodeRune returns data's first character. The size is 0 if it has not all
// arrived, and the rune is negative if it is invalid.
func (r *reader) decodeRune(data []byte) (c rune, size int) {
	if len(data) < 2 {
		return 0, 0
	}
	if c = rune(r.order.Uint16(data)); !utf16.IsSurrogate(c) {
		return c, 2
	}
	if len(data) < 4 {
		return 0, 0
	}
	if c = utf16.DecodeRune(c, rune(r.order.Uint16(data[2:]))); c == utf8.RuneError {
		return -1, 0
	}
	return c, 4
}

// skip passes over n bytes that have been peeked at.
func (r *reader) skip(n int) {
	r.in.Discard(n)
	r.offset += int64(n)
}
