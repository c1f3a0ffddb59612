// Package events reads a stream of server-sent events.
package events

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

	"github.com/mcpwire/mcpwire/transport/internal/media"
)

// A ResumePoint is the state of an event stream that outlasts one connection.
type ResumePoint struct {
	LastID string
	Retry  time.Duration // how long the server wants before a reconnection; 0 if it has not said
}

var ErrTooLong = errors.New("a frame is longer than the limit")

var ErrNoBlankLine = errors.New("the stream's last event lacks its closing blank line, so many clients will drop it")

// TooLong returns an ErrTooLong that states the limit.
func TooLong(limit int) error { return fmt.Errorf("%w of %d bytes", ErrTooLong, limit) }

// The types of event that MCP uses.
const (
	Message  = "message"
	Endpoint = "endpoint"
)

// ReadMessages is [Read] for the message events alone.
func ReadMessages(stream io.Reader, limit int, at *ResumePoint, receive func(frame []byte) bool) (done bool, err error) {
	return Read(stream, limit, at, func(kind string, data []byte) bool { return kind == Message && receive(data) })
}

// Read passes the type and data of each event to receive, until that reports
// true or the stream ends. An event that is cut off is not passed on, unless it
// is a message that lacks only its line ends: then ErrNoBlankLine follows it.
func Read(stream io.Reader, limit int, at *ResumePoint, receive func(kind string, data []byte) bool) (done bool, err error) {
	const padding = len(media.ByteOrderMark + "data: \r\n")
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, min(limit, math.MaxInt-padding)+padding)
	lines.Split(new(lineSplitter).split)
	e := event{id: at.LastID, kind: Message}
	for lines.Scan() {
		if line := bytes.TrimPrefix(lines.Bytes(), []byte(media.ByteOrderMark)); len(line) > 0 {
			if e.add(line, at); len(e.data)-len("\n") > limit {
				return false, TooLong(limit)
			}
			continue
		}
		at.LastID = e.id
		if data := bytes.TrimSpace(e.data); len(data) > 0 && receive(e.kind, data) {
			return true, nil
		}
		e.data, e.kind = e.data[:0], Message
	}
	switch err := lines.Err(); {
	case err == bufio.ErrTooLong:
		return false, TooLong(limit)
	case err != nil:
		return false, fmt.Errorf("reading the event stream: %w", err)
	case e.kind == Message && json.Valid(e.data):
		at.LastID = e.id
		return receive(Message, bytes.TrimSpace(e.data)), ErrNoBlankLine
	}
	return false, nil
}

type event struct {
	id   string
	data []byte
	kind string
}

func (e *event) add(line []byte, at *ResumePoint) {
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "data":
		e.data = append(append(e.data, value...), '\n')
	case "event":
		e.kind = Message
		if len(value) > 0 && string(value) != Message {
			e.kind = string(value)
		}
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			e.id = string(value)
		}
	case "retry":
		if ms, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			at.Retry = time.Duration(ms) * time.Millisecond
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
