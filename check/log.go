package check

import (
	"bytes"
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// maxConversations bounds a log's memory. Past it, the oldest is forgotten.
const maxConversations = 1024

// A Log checks the records of any number of conversations, with their HTTP
// statuses and headers. It is not safe for concurrent use.
type Log struct {
	*checker
	conversations []*Conversation // oldest first
	named         map[conversationKey]*Conversation
	exchanges     map[exchangeKey]*exchange
	deleted       map[string]int  // the line on which each HTTP session was ended
	volatile      map[string]bool // the words that change between the lines of one conversation
	records       int
}

// A conversationKey is what a log calls a conversation.
type conversationKey struct {
	connection, session string
	modern              bool // over HTTP, which has no sessions then
}

type exchangeKey struct {
	connection string
	number     int
}

// NewLog returns a Log that calls report with each finding. It fails as [New] does.
func NewLog(opts Options, report func(Finding)) (*Log, error) {
	k, err := newChecker(opts, report)
	if err != nil {
		return nil, err
	}
	return &Log{
		checker: k, named: map[conversationKey]*Conversation{}, exchanges: map[exchangeKey]*exchange{},
		deleted: map[string]int{}, volatile: map[string]bool{},
	}, nil
}

// Add checks the next record, and keeps no part of it. A finding's line is its
// record's number, counted from 1. The errors are those of [Conversation.Add].
func (l *Log) Add(record Record) error {
	l.records++
	if err := checkSender(record.Sender); err != nil {
		return err
	}
	return l.addRecord(record, l.records)
}

// End ends every conversation, as [Conversation.End] does.
func (l *Log) End() (err error) {
	for len(l.conversations) > 0 {
		if failure := l.end(l.conversations[0]); failure != nil {
			err = failure
		}
	}
	return err
}

func (l *Log) addRecord(r Record, line int) error {
	if r.Dropped > 0 {
		l.reportAt(line, SeverityWarning, RuleTruncated, "", "the recorder left out %d records here, so nothing is reported as missing from now on", r.Dropped)
		l.hasGaps = true
	}
	key := exchangeKey{r.Connection, r.Exchange}
	switch {
	case r.Exchange == 0:
	case r.Method != "":
		l.beginExchange(key, r.Method, r.Header, line).bySession = true
	case r.Status != 0:
		l.answerExchange(key, r.Status, r.Header, line)
	}

	x := l.exchanges[key]
	var err error
	if data := bytes.TrimSpace(r.Data); len(data) > 0 && !isErrorPage(x, data) {
		e := entry{Frame: Frame{Data: data, Line: line, Sender: r.Sender}, exchange: x, oneLine: true}
		p := l.parse(e.Data)
		var c *Conversation
		if x != nil {
			c = l.conversationOf(x, &e, &p)
		} else {
			c = l.byName(conversationKey{connection: r.Connection})
		}
		err = c.add(&e, &p)
	}

	switch c := l.named[conversationKey{connection: r.Connection}]; {
	case !r.End:
	case x != nil:
		x.end(r.Sender)
		delete(l.exchanges, key)
	case r.Exchange == 0 && r.Sender == tables.Server && c != nil:
		return errors.Join(err, l.end(c))
	}
	return err
}

// isErrorPage reports whether data is the body of an HTTP refusal, which need not be a frame.
func isErrorPage(x *exchange, data []byte) bool {
	return x != nil && x.status >= 300 && rawjson.Find(data, "jsonrpc") == nil
}

// byName returns the conversation with a key, which it starts if there is none.
func (l *Log) byName(key conversationKey) *Conversation {
	c := l.named[key]
	if c == nil {
		c = l.start()
		l.name(c, key)
	}
	return c
}

func (l *Log) name(c *Conversation, key conversationKey) {
	l.unname(c)
	c.key, l.named[key] = &key, c
}

func (l *Log) unname(c *Conversation) {
	if c.key != nil && l.named[*c.key] == c {
		delete(l.named, *c.key)
	}
}

func (l *Log) start() *Conversation {
	if len(l.conversations) >= maxConversations {
		l.evict(l.conversations[0])
	}
	c := l.newConversation()
	l.conversations = append(l.conversations, c)
	return c
}

// evict ends a conversation whose answers may be yet to come.
func (l *Log) evict(c *Conversation) {
	c.evicted = true
	_ = l.end(c) // frames without a revision cannot be checked later either
}

func (l *Log) end(c *Conversation) error {
	l.conversations = slices.DeleteFunc(l.conversations, func(other *Conversation) bool { return other == c })
	l.unname(c)
	return c.End()
}

// latest returns the conversation of a frame about which the file says nothing.
func (l *Log) latest() *Conversation {
	if n := len(l.conversations); n > 0 {
		return l.conversations[n-1]
	}
	return l.start()
}

// awaits reports whether any conversation has an open request with an id.
func (l *Log) awaits(id jsonrpc.ID) bool {
	return slices.ContainsFunc(l.conversations, func(c *Conversation) bool { return len(c.open[id]) > 0 })
}
