package streamable

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"
)

// A resumePoint is the state of an event stream that outlasts one connection.
type resumePoint struct {
	lastID string
	retry  time.Duration // how long the server wants before a reconnection; 0 if it has not said
}

var errTooLong = errors.New("streamable: a frame is longer than the limit")

var errNoBlankLine = errors.New("streamable: the stream's last event lacks its closing blank line, so many clients will drop it")

func tooLong(limit int) error { return fmt.Errorf("%w of %d bytes", errTooLong, limit) }

// readEvents passes the data of each message event to receive, until that
// reports true or the stream ends. An event that is cut off is not passed on,
// unless all that it lacks is its line ends: then errNoBlankLine follows it.
func readEvents(stream io.Reader, limit int, at *resumePoint, receive func(frame []byte) bool) (done bool, err error) {
	const padding = len(byteOrderMark + "data: \r\n")
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, min(limit, math.MaxInt-padding)+padding)
	lines.Split(new(lineSplitter).split)
	e := event{id: at.lastID}
	for lines.Scan() {
		if line := bytes.TrimPrefix(lines.Bytes(), []byte(byteOrderMark)); len(line) > 0 {
			if e.add(line, at); len(e.data)-len("\n") > limit {
				return false, tooLong(limit)
			}
			continue
		}
		at.lastID = e.id
		if frame := bytes.TrimSpace(e.data); len(frame) > 0 && !e.otherType && receive(frame) {
			return true, nil
		}
		e.data, e.otherType = e.data[:0], false
	}
	switch err := lines.Err(); {
	case err == bufio.ErrTooLong:
		return false, tooLong(limit)
	case err != nil:
		return false, fmt.Errorf("streamable: reading the event stream: %w", err)
	case !e.otherType && json.Valid(e.data):
		at.lastID = e.id
		return receive(bytes.TrimSpace(e.data)), errNoBlankLine
	}
	return false, nil
}

type event struct {
	id        string
	data      []byte
	otherType bool // its type is not "message"
}

func (e *event) add(line []byte, at *resumePoint) {
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "data":
		e.data = append(append(e.data, value...), '\n')
	case "event":
		e.otherType = len(value) > 0 && string(value) != "message"
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			e.id = string(value)
		}
	case "retry":
		if ms, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			at.retry = time.Duration(ms) * time.Millisecond
		}
	}
}

// A lineSplitter ends a line at CR, LF or both, without waiting to see which.
type lineSplitter struct {
	afterCR  bool
	searched int // so that a long line is searched once
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if s.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	from := max(start, s.searched)
	end := len(data)
	for _, b := range []byte("\n\r") {
		if i := bytes.IndexByte(data[from:end], b); i >= 0 {
			end = from + i
		}
	}
	if end == len(data) && atEOF && end > start {
		s.afterCR, s.searched = false, 0
		return end, data[start:], nil
	}
	if end == len(data) {
		s.searched = end
		return 0, nil, nil
	}
	s.afterCR, s.searched = data[end] == '\r', 0
	return end + 1, data[start:end], nil
}
