package check

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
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

// A checker is what the conversations of one log share.
type checker struct {
	opts      Options
	table     *tables.Table
	validator *validate.Validator
	report    func(Finding)
	causes    map[cause]bool
	schemas   map[string]*validate.Schema // by their text
	binary    binaryFields
	lookups   map[features.Capability]lookup
	memberObserver

	frames, requests     int  // so far
	openCount, openBytes int  // of the requests without a response
	hasGaps              bool // the recorder has left out frames
}

func newChecker(opts Options, report func(Finding)) (*checker, error) {
	k := &checker{
		opts: opts, table: opts.Table, report: report,
		causes: map[cause]bool{}, schemas: map[string]*validate.Schema{}, binary: binaryFields{}, lookups: map[features.Capability]lookup{},
	}
	if k.table == nil {
		k.table = Table()
	}
	k.validator = validate.New(k.table)
	k.observe = []codec.Option{k.option()}
	if err := checkRevision(opts.Revision); err != nil {
		return nil, err
	}
	return k, k.checkType()
}

// A Conversation checks the frames between one client and one server, in the
// order in which they were seen. It is not safe for concurrent use.
type Conversation struct {
	*checker
	revisions
	session
	httpState
	reorder

	key         *conversationKey // nil unless the log names it
	label       []string         // the words that all its lines in the log have had
	isLog       bool
	incomplete  bool // the log lacks some of the client's frames, or parts of them
	manyClients bool // it has all of an HTTP endpoint's requests that are in no session
	evicted     bool // it ends before its log does

	frame      entry  // being checked
	spansLines bool   // it is pretty-printed
	batchItem  string // the pointer of the message being checked, within it
}

// New returns a Conversation that calls report with each finding. It fails for
// an unknown revision or type, and with [ErrNoRevision] for a type alone.
func New(opts Options, report func(Finding)) (*Conversation, error) {
	k, err := newChecker(opts, report)
	if err != nil {
		return nil, err
	}
	return k.newConversation(), nil
}

func (k *checker) newConversation() *Conversation {
	return &Conversation{checker: k, revisions: revisions{current: k.opts.Revision}, session: newSession()}
}

// seesAll reports whether a frame that has not been seen was not sent.
func (c *Conversation) seesAll() bool { return !c.incomplete && !c.hasGaps }

func checkSender(sender tables.Sender) error {
	if sender != "" && sender != tables.Client && sender != tables.Server {
		return fmt.Errorf("the sender must be %q or %q, not %q", tables.Client, tables.Server, sender)
	}
	return nil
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
	if err := cmp.Or(checkSender(frame.Sender), checkRevision(frame.Revision)); err != nil {
		return err
	}
	return c.add(&entry{Frame: frame}, new(c.parse(frame.Data)))
}

// End ends the conversation, and warns of the requests that were never answered.
// It returns [ErrNoRevision] if frames still wait for their revision.
func (c *Conversation) End() error {
	if err := c.release(true); err != nil {
		return err
	}
	c.endSession()
	if len(c.waiting) > 0 {
		return ErrNoRevision
	}
	return nil
}

func (c *Conversation) add(e *entry, p *parsedFrame) error {
	c.frames++
	e.Line = cmp.Or(e.Line, c.frames)
	if c.current == "" && p.unreadable() == nil {
		c.current = cmp.Or(e.Revision, p.revision())
		if c.current == "" {
			return c.awaitRevision(*e)
		}
		for _, earlier := range c.waiting {
			c.check(&earlier, new(c.parse(earlier.Data)))
		}
		c.waiting = nil
	}
	c.check(e, p)
	return nil
}

func (c *Conversation) check(e *entry, p *parsedFrame) {
	c.frame = *e
	c.spansLines = !e.oneLine && (bytes.IndexByte(e.Data, '\n') >= 0 || bytes.IndexByte(e.Data, '\r') >= 0)
	if e.answers != "" {
		if id := idOf(rawjson.Find(e.Data, "id")); len(c.open[id]) == 0 {
			c.openUnread(id, e.answers, 0)
		}
	}
	switch fault := p.unreadable(); {
	case fault != nil:
		c.reportUnreadable(fault)
		c.pairBroken(e.Data)
	case e.bodyOmitted:
		c.pairBroken(e.Data)
	case c.opts.Type != "":
		c.checkValue(e.Data)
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
	c.frame, c.spansLines = entry{}, false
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
		c.reportCodecFault(m, "", item.Err)
		c.pairBroken(m.text)
	}
}

func parseEnvelope(text []byte, opts ...codec.Option) (codec.Value, error) {
	_, err := jsonrpc.Parse(text, opts...)
	return nil, err
}
