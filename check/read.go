package check

import (
	"errors"
	"fmt"
	"io"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// Read checks a transcript, calls report with each finding, and returns the
// number of frames. The transcript may be JSON Lines, pretty-printed frames, an
// array of frames, a body of server-sent events, the lines of [Record]s, or any
// log that has frames in it, in UTF-8 or UTF-16. Its memory is bounded.
//
// The error is one of [New]'s, [ErrNoRevision], the reader's, or that a later
// release wrote the records.
func Read(r io.Reader, opts Options, report func(Finding)) (frames int, err error) {
	log, err := NewLog(opts, report)
	if err != nil {
		return 0, err
	}
	newReader := transcript.NewReader
	if opts.Type != "" {
		newReader = transcript.NewValueReader
	}
	f := &file{log: log, pieces: newReader(r, codec.DefaultMaxBytes)}
	err = f.read()
	return log.frames, err
}

// A file feeds the pieces of a transcript to a log.
type file struct {
	log                  *Log
	pieces               *transcript.Reader
	sawWhole, sawRebuilt bool // frames of a log, as transcript.Origin has it
	last                 lastLogged
}

func (f *file) read() error {
	for {
		piece, err := f.pieces.Next()
		if err == io.EOF {
			return f.end()
		}
		if err == nil {
			err = f.add(&piece)
		}
		if err != nil {
			return err
		}
	}
}

func (f *file) end() error {
	l := f.log
	err := l.End()
	switch {
	case l.frames > 0:
	case l.opts.Type != "":
		l.reportAt(1, SeverityError, RuleSyntax, "", "there is nothing to check: expected JSON")
	case f.pieces.ListsServers():
		l.reportAt(1, SeverityError, RuleSyntax, "", "this is a host's configuration, and no recording: try its servers with mcpwire probe -config")
	default:
		l.reportAt(1, SeverityError, RuleSyntax, "", "there are no JSON-RPC frames here: record them with mcpwire tap, or ask the server itself with mcpwire probe")
	}
	return err
}

func (f *file) add(piece *transcript.Piece) error {
	l := f.log
	switch piece.Kind {
	case transcript.Value:
		if piece.Origin != nil {
			return f.addLogged(piece)
		}
		p := l.parse(piece.Text)
		if p.unreadable() != nil {
			if better, ok := f.pieces.Rescan(); ok {
				return f.add(&better)
			}
		}
		return l.latest().addInOrder(&entry{Frame: Frame{Data: piece.Text, Line: piece.Line}}, &p)
	case transcript.Record:
		return f.addRecord(piece)
	case transcript.Head:
		o := piece.Origin
		if key := (exchangeKey{o.Connection, o.Exchange}); o.InRequest {
			l.beginExchange(key, o.Method, o.Header, piece.Line).bySession = o.Connection != ""
		} else {
			l.answerExchange(key, o.Status, o.Header, piece.Line)
		}
	case transcript.Complaint:
		if l.isNew(RuleSyntax, "", "complaint") {
			l.reportAt(piece.Line, SeverityWarning, RuleSyntax, "", "the host could not read a line as JSON (%s): on stdio, a server must write only frames to standard output, and the rest to standard error (reported once)", peertext.Quote(string(piece.Text)))
		}
	case transcript.Junk:
		l.reportJunk(piece.Line, piece.Text)
	case transcript.TooLong:
		l.reportAt(piece.Line, SeverityError, RuleSyntax, "", "the frame is longer than %d MiB and was not checked: page it, or link to the data", codec.DefaultMaxBytes>>20)
		l.frames++
		c := l.latest()
		c.unreadable++
		c.excuseOpen()
	case transcript.Unclosed:
		l.reportAt(piece.Line, SeverityError, RuleSyntax, "", "the array that starts here never ends: the file is cut short")
	case transcript.WasBatch:
		c := l.latest()
		c.frame = entry{Frame: Frame{Line: piece.Line}}
		c.checkBatchAllowed()
	}
	return nil
}

func (k *checker) reportJunk(line int, text []byte) {
	k.reportAt(line, SeverityError, RuleSyntax, "", "%s is not a frame: on stdio, write everything else to standard error", peertext.Quote(string(text)))
}

func (f *file) addRecord(piece *transcript.Piece) error {
	record, err := parseRecord(piece.Text)
	if _, isLater := errors.AsType[versionError](err); isLater {
		return fmt.Errorf("%s:%d: %w", f.log.opts.File, piece.Line, err)
	}
	if err != nil {
		f.log.reportAt(piece.Line, SeverityWarning, RuleTruncated, "", "the record is cut short or damaged (%v), so nothing is reported as missing from now on", err)
		f.log.hasGaps = true
		return nil
	}
	return f.log.addRecord(record, piece.Line)
}
