package check

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/extensions/spec"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

// ErrNoRevision says that frames could not be checked, because neither the
// conversation nor the caller named their revision.
var ErrNoRevision = errors.New("no handshake or _meta names the revision")

// Options adjusts a check. The zero Options suits a whole conversation.
type Options struct {
	// File is what findings call the input.
	File string
	// Revision applies until the conversation names its own.
	Revision eras.Revision
	// Type, if set, makes each frame a bare value of that definition in the
	// schema of Revision, such as "CallToolResult".
	Type string
	// Table holds the known methods. Nil means [Table].
	Table *tables.Table

	_ [0]func() // not comparable, so that it can gain any field
}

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

// A Conversation checks the frames between one client and one server, in the
// order in which they were seen. It is not safe for concurrent use.
type Conversation struct {
	opts      Options
	table     *tables.Table
	validator *validate.Validator
	report    func(Finding)
	causes    map[cause]bool
	schemas   map[string]*validate.Schema // by their text
	binary    binaryFields
	lookups   map[spec.Capability]lookup
	frames    int

	revisions
	session
	memberObserver

	frame      Frame  // being checked
	spansLines bool   // it is pretty-printed
	batchItem  string // the pointer of the message being checked, within it
}

// New returns a Conversation that calls report with each finding. It fails for
// an unknown revision or type, and with [ErrNoRevision] for a type alone.
func New(opts Options, report func(Finding)) (*Conversation, error) {
	c := &Conversation{
		opts: opts, table: opts.Table, report: report,
		causes: map[cause]bool{}, schemas: map[string]*validate.Schema{},
		binary: binaryFields{}, lookups: map[spec.Capability]lookup{}, session: newSession(),
	}
	if c.table == nil {
		c.table = Table()
	}
	c.validator, c.current = validate.New(c.table), opts.Revision
	c.observe = []codec.Option{c.memberObserver.option()}
	if err := checkRevision(opts.Revision); err != nil {
		return nil, err
	}
	if err := c.checkType(); err != nil {
		return nil, err
	}
	return c, nil
}

func checkRevision(rev eras.Revision) (err error) {
	if rev != "" {
		_, err = eras.Parse(string(rev))
	}
	return err
}

// Add checks the next frame, and keeps no part of its Data. Frames that come
// before anything names the revision wait for it; if too many do, the error is
// [ErrNoRevision]. A fault in the frame is a finding, never an error.
func (c *Conversation) Add(frame Frame) error {
	if frame.Sender != "" && frame.Sender != tables.Client && frame.Sender != tables.Server {
		return fmt.Errorf("the sender must be %q or %q, not %q", tables.Client, tables.Server, frame.Sender)
	}
	if err := checkRevision(frame.Revision); err != nil {
		return err
	}
	return c.add(frame, c.parse(frame))
}

// End ends the conversation. It returns [ErrNoRevision] if frames still wait
// for their revision. A request without a response is no fault.
func (c *Conversation) End() error {
	if len(c.waiting) > 0 {
		return ErrNoRevision
	}
	return nil
}

// A parsedFrame is a frame's messages, or why it has none.
type parsedFrame struct {
	single jsonrpc.BatchItem
	batch  []jsonrpc.BatchItem
}

func (c *Conversation) parse(frame Frame) (p parsedFrame) {
	data := frame.Data
	p.single.Text = data
	switch {
	case c.opts.Type != "":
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

func (c *Conversation) add(frame Frame, p parsedFrame) error {
	c.frames++
	frame.Line = cmp.Or(frame.Line, c.frames)
	if fault := p.unreadable(); fault != nil {
		c.reportSyntax(frame, fault)
		return nil
	}
	if c.current == "" {
		c.current = cmp.Or(frame.Revision, p.revision())
		if c.current == "" {
			return c.hold(frame)
		}
		for _, earlier := range c.waiting {
			c.check(earlier, c.parse(earlier))
		}
		c.waiting = nil
	}
	c.check(frame, p)
	return nil
}

func (c *Conversation) reportSyntax(frame Frame, fault *codec.Error) {
	line := frame.Line + transcript.Breaks(frame.Data[:min(max(fault.Offset, 0), len(frame.Data))])
	c.syntaxf(line, fault.Pointer, "cannot be read as JSON: expected %s, found %s", fault.Expected, fault.Found)
	c.frame = frame
	c.pairBroken(frame.Data)
	c.frame = Frame{}
}

func (c *Conversation) syntaxf(line int, pointer, format string, args ...any) {
	c.report(Finding{c.opts.File, line, SeverityError, RuleSyntax, pointer, fmt.Sprintf(format, args...)})
}

func (c *Conversation) check(frame Frame, p parsedFrame) {
	c.frame, c.spansLines = frame, bytes.IndexByte(frame.Data, '\n') >= 0 || bytes.IndexByte(frame.Data, '\r') >= 0
	switch {
	case c.opts.Type != "":
		c.checkValue(frame.Data)
	case p.batch == nil:
		c.checkMessage(p.single)
	default:
		for i, item := range p.batch {
			c.batchItem = "/" + strconv.Itoa(i)
			c.checkMessage(item)
		}
		c.batchItem = ""
		c.checkBatchAllowed()
	}
	c.frame, c.spansLines = Frame{}, false
}

func (c *Conversation) checkBatchAllowed() {
	if rev := c.revision(); rev != eras.V20250326 && rev != "" {
		c.errorf(RuleInvalid, "", "%s has no batches: send each message as a frame of its own", rev)
	}
}

// A message is one request, notification or response under check.
type message struct {
	jsonrpc.Message
	text     []byte
	rev      eras.Revision
	sender   tables.Sender // empty if either side may have sent it
	reported bool          // the schema's faults in it have been reported
}

func (c *Conversation) checkMessage(item jsonrpc.BatchItem) {
	m := &message{Message: item.Message, text: item.Text, rev: c.revision(), sender: c.frame.Sender}
	if item.Err != nil {
		m.salvage()
	}
	if item.Err != nil || m.Extra.Len() > 0 {
		_, _ = c.decode(m, "", m.text, parseEnvelope) // for its names; item.Err is its verdict
	}
	switch {
	case m.Kind.IsResponse():
		c.checkResponse(m, item.Err)
	case m.Kind != 0 && (item.Err == nil || m.Method != ""):
		c.checkCall(m, item.Err)
	default:
		c.reportNonMessage(m, item.Err)
		c.pairBroken(m.text)
	}
}

func parseEnvelope(text []byte, opts ...codec.Option) (codec.Value, error) {
	_, err := jsonrpc.Parse(text, opts...)
	return nil, err
}
