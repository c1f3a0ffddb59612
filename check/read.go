package check

import (
	"io"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// Read checks a transcript, calls report with each finding, and returns the
// number of frames. The transcript may be JSON Lines, pretty-printed frames, an
// array of frames, a body of server-sent events, or a log whose lines have a
// prefix, in UTF-8 or UTF-16. Read holds one frame and the open requests in memory.
//
// The error is one of [New]'s, [ErrNoRevision], or the reader's.
func Read(r io.Reader, opts Options, report func(Finding)) (frames int, err error) {
	c, err := New(opts, report)
	if err != nil {
		return 0, err
	}
	newReader := transcript.NewReader
	if opts.Type != "" {
		newReader = transcript.NewValueReader
	}
	err = c.read(newReader(r, codec.DefaultMaxBytes))
	return c.frames, err
}

func (c *Conversation) read(pieces *transcript.Reader) error {
	for {
		piece, err := pieces.Next()
		if err == io.EOF {
			if c.frames == 0 {
				c.syntaxf(1, "", "there is nothing to check: expected JSON, as lines, an array, server-sent events or a log")
			}
			return c.End()
		}
		if err == nil {
			err = c.addPiece(piece, pieces)
		}
		if err != nil {
			return err
		}
	}
}

func (c *Conversation) addPiece(piece transcript.Piece, pieces *transcript.Reader) error {
	switch piece.Kind {
	case transcript.Value:
		frame := Frame{Data: piece.Text, Line: piece.Line}
		p := c.parse(frame)
		if p.unreadable() != nil {
			if better, ok := pieces.Rescan(); ok {
				return c.addPiece(better, pieces)
			}
		}
		return c.add(frame, p)
	case transcript.Junk:
		c.syntaxf(piece.Line, "", "%s is not a frame: on stdio, write everything else to standard error", peertext.Quote(string(piece.Text)))
	case transcript.TooLong:
		c.syntaxf(piece.Line, "", "the frame is longer than %d MiB and was not checked: page it, or link to the data", codec.DefaultMaxBytes>>20)
		c.frames++
		c.unreadable++
	case transcript.Unclosed:
		c.syntaxf(piece.Line, "", "the array that starts here never ends: the file is cut short")
	case transcript.WasBatch:
		c.frame = Frame{Line: piece.Line}
		c.checkBatchAllowed()
	}
	return nil
}
