package events

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/mcpwire/mcpwire/transport/internal/media"
)

func TestReadEvents(t *testing.T) {
	for _, c := range []struct {
		stream string
		want   []string
		at     ResumePoint
		err    error
	}{
		{stream: "event: message\ndata: a\n\ndata:b\n\n", want: []string{"a", "b"}},
		{stream: media.ByteOrderMark + "data: a\r\n\r\ndata: b\r\rdata: c\n\r\n", want: []string{"a", "b", "c"}},
		{stream: "data: a\r\ndata: b\r\n\r\n", want: []string{"a\nb"}},
		{stream: ": hi\n\nevent: other\ndata: a\n\nodd\ndata: b\n\n", want: []string{"b"}},
		{stream: "id: 1\nretry: 20\ndata:\n\nretry: soon\n\n", at: ResumePoint{"1", 20 * time.Millisecond}},
		{stream: "id: 1\ndata: a\n\nid: 2\ndata: cut off\n", want: []string{"a"}, at: ResumePoint{LastID: "1"}},
		{stream: "data: {}\n", want: []string{"{}"}, err: ErrNoBlankLine},
		{stream: "data: a\r\n\r\ndata: {}", want: []string{"a", "{}"}, err: ErrNoBlankLine},
		{stream: "data: {\"a\":"},
		{stream: "data: 0123456789\r\n\r\n", want: []string{"0123456789"}},
		{stream: "data: 0123456789a\n\n", err: ErrTooLong},
		{stream: "data: 01234\ndata: 56789\n\n", err: ErrTooLong},
		{stream: strings.Repeat("x", 100), err: ErrTooLong},
	} {
		for _, stream := range []io.Reader{strings.NewReader(c.stream), iotest.OneByteReader(strings.NewReader(c.stream))} {
			var got []string
			var at ResumePoint
			_, err := ReadMessages(stream, 10, &at, func(frame []byte) bool {
				got = append(got, string(frame))
				return false
			})
			if !slices.Equal(got, c.want) || at != c.at || !errors.Is(err, c.err) {
				t.Errorf("%q: got %q, %v, %v; want %q, %v, %v", c.stream, got, at, err, c.want, c.at, c.err)
			}
		}
	}
}
