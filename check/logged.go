package check

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// addLogged checks a frame that was found in a program's log.
func (f *file) addLogged(piece *transcript.Piece) error {
	l, origin := f.log, piece.Origin
	if l.isLookalike(piece.Text) || !f.takes(origin) {
		return nil
	}
	e := entry{
		Frame: Frame{Data: piece.Text, Line: piece.Line}, logged: true, shortened: hasElision(piece.Text),
		bodyOmitted: origin.BodyOmitted, answers: origin.Answers, wording: wordingOf(origin.Words),
	}
	p := l.parse(e.Data)
	x := l.exchanges[exchangeKey{origin.Connection, origin.Exchange}]
	switch {
	case origin.InRequest:
		e.Sender = tables.Client
	case origin.InResponse:
		e.Sender = tables.Server
	case p.single.Message.Method != "":
		x = nil // a script may print its next request after a response
	}
	var c *Conversation
	switch {
	case x == nil && f.isCopy(&e, origin, &p.single.Message):
		return nil
	case x == nil:
		c = l.byPrefix(origin, &p.single.Message)
		f.last.conversation = c
	default:
		e.exchange = x
		c = l.conversationOf(x, &e, &p)
	}
	c.isLog, c.incomplete = true, c.incomplete || origin.Rebuilt
	return c.addInOrder(&e, &p)
}

// isLookalike reports whether JSON in a log has a response's members by chance:
// it lacks "jsonrpc", and no request waits for it.
func (l *Log) isLookalike(text []byte) bool {
	if bytes.Contains(text, []byte(`"jsonrpc"`)) || rawjson.Find(text, "method") != nil {
		return false
	}
	id := idOf(rawjson.Find(text, "id"))
	return !id.IsZero() && !l.awaits(id)
}

// takes reports whether to check a frame of a log. One that has whole frames
// may speak of the same calls in other lines, from which none must be rebuilt.
func (f *file) takes(origin *transcript.Origin) bool {
	if origin.Rebuilt {
		f.sawRebuilt = true
		return !f.sawWhole
	}
	for !f.sawWhole && f.sawRebuilt && len(f.log.conversations) > 0 {
		f.log.evict(f.log.conversations[0])
	}
	f.sawWhole = true
	return true
}

// A lastLogged is what is kept of a log's latest frame, to tell a frame that was
// logged twice from one that was sent twice.
type lastLogged struct {
	text         uint64 // its hash
	words        []string
	conversation *Conversation
	copied       bool // it has come again
	sawSingle    bool // an earlier frame came only once
}

// wordingOf hashes the words that one statement of a program logs each time,
// which are those without digits.
func wordingOf(words []string) (hash uint64) {
	for _, word := range words {
		if !strings.ContainsAny(word, "0123456789") {
			hash += maphash.String(hashSeed, word)
		}
	}
	return hash
}

// isCopy notes a frame of a log, and reports whether it only repeats the one
// before: in other words, as a second layer of a program logs it, or in a log
// that has had every frame twice.
func (f *file) isCopy(e *entry, origin *transcript.Origin, m *jsonrpc.Message) bool {
	last, text := &f.last, maphash.Bytes(hashSeed, e.Data)
	c := last.conversation
	if c == nil || text != last.text {
		*last = lastLogged{text: text, words: origin.Words, sawSingle: last.sawSingle || c != nil && !last.copied}
		return false
	}
	wasCopied := last.copied
	last.copied = true
	switch {
	case m.Method == tables.MethodInitialize, m.Kind.IsResponse() && f.log.awaits(m.ID):
		return false // it may be another conversation's
	case origin.Connection != "" && f.log.named[conversationKey{connection: origin.Connection}] != c:
		return false
	case origin.Connection == "" && f.log.closest(origin.Words, m, false) != c:
		return false
	case e.wording == wordingOf(last.words):
		return !last.sawSingle && !wasCopied && slices.Equal(origin.Words, last.words)
	}
	// Without a handshake, other words may be all that shows another conversation.
	return m.Kind != jsonrpc.KindRequest || c.handshake.phase != phaseNotSeen
}
