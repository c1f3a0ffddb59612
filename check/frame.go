package check

import (
	"errors"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// A Frame is the text of one message or batch, and what is known about it.
type Frame struct {
	Data []byte
	// Line is where Data starts. Zero means the frame's number, counted from 1.
	Line int
	// Sender is worked out from the method or the open requests if it is empty.
	Sender tables.Sender
	// Revision, if set, overrides what the conversation says. A response always
	// has the revision of its request, or that which it settles on.
	Revision eras.Revision
}

// An entry is a frame, and how it was recorded.
type entry struct {
	Frame
	exchange *exchange // nil unless the recording has HTTP's heads
	oneLine  bool      // its line ends are not the file's

	logged      bool   // by a program that may have cut it, or noted it late
	shortened   bool   // it has a logger's note that text was left out
	warnedCut   bool   // that has been reported
	bodyOmitted bool   // the log has only its id and method
	answers     string // the method that the log gives for a response
	wording     uint64 // of its line in a log
}

// A parsedFrame is a frame's messages, or why it has none.
type parsedFrame struct {
	single jsonrpc.BatchItem
	batch  []jsonrpc.BatchItem
}

func (k *checker) parse(data []byte) (p parsedFrame) {
	p.single.Text = data
	switch {
	case k.opts.Type != "":
		p.single.Err = checkSyntax(data)
	case jsonrpc.IsBatch(data):
		p.batch, p.single.Err = jsonrpc.ParseBatch(data)
	default:
		p.single.Message, p.single.Err = jsonrpc.Parse(data)
	}
	return p
}

// unreadable returns the fault of a frame that is no JSON, or too much of it.
func (p *parsedFrame) unreadable() *codec.Error {
	if fault, ok := errors.AsType[*codec.Error](p.single.Err); ok && (fault.Cause == codec.CauseSyntax || fault.Cause == codec.CauseLimit) {
		return fault
	}
	return nil
}
