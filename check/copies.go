package check

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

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
