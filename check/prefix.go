package check

import (
	"cmp"
	"slices"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// byPrefix returns the conversation that a line of a log belongs to.
//
// A conversation's label is the words that all its lines have had. A line goes
// to the one whose label it shares most of. It starts another only if it lacks a
// word of that label and cannot be a part of it: it opens a connection, or has an
// id that is taken. So words that merely change, such as a thread's name, split nothing.
func (l *Log) byPrefix(origin *transcript.Origin, m *jsonrpc.Message) *Conversation {
	key := conversationKey{connection: origin.Connection}
	isNamed := origin.Connection != ""
	if c := l.named[key]; isNamed && c != nil {
		return c
	}
	opens := m.Method == tables.MethodInitialize || m.Method == tables.MethodDiscover
	c := l.closest(origin.Words, m, isNamed || opens)
	lacks := func(word string) bool { return !slices.Contains(origin.Words, word) }
	switch {
	case c == nil, slices.ContainsFunc(c.label, lacks) && (opens || c.isTakenByClient(m)):
		c = l.startLabelled(origin.Words, opens)
	case m.Method == tables.MethodInitialize && c.handshake.phase == phaseOffered:
		c = l.startLabelled(origin.Words, opens) // the answers may yet name two sessions
	}
	if isNamed {
		l.name(c, key)
	}
	if len(origin.Words) > 0 && slices.ContainsFunc(c.label, lacks) {
		l.narrowLabels(slices.DeleteFunc(slices.Clone(c.label), func(word string) bool { return !lacks(word) }))
	}
	return c
}

// closest returns the conversation that fits a line best, or nil. Of equals, it
// takes one that waits for this response, and then the newest.
func (l *Log) closest(words []string, m *jsonrpc.Message, unnamedOnly bool) (best *Conversation) {
	var bestScore [3]int
	for _, c := range l.conversations {
		if unnamedOnly && c.key != nil {
			continue
		}
		var shared, waits int
		for _, word := range c.label {
			if slices.Contains(words, word) {
				shared++
			}
		}
		if m.Kind.IsResponse() && len(c.open[m.ID]) > 0 {
			waits = 1
		}
		score := [3]int{shared, waits, 0}
		if len(words) > 0 {
			score[2] = shared - len(c.label)
		}
		if best == nil || slices.Compare(score[:], bestScore[:]) >= 0 {
			best, bestScore = c, score
		}
	}
	return best
}

func (l *Log) startLabelled(words []string, opens bool) *Conversation {
	c := l.start()
	if n := len(l.conversations); !opens && n > 1 {
		c.current = cmp.Or(c.current, l.conversations[n-2].current) // its own handshake is not in the log
	}
	c.label = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(words))), func(word string) bool { return l.volatile[word] })
	return c
}

// narrowLabels drops words that changed within one conversation, since they tell none apart.
func (l *Log) narrowLabels(changed []string) {
	for _, word := range changed {
		putBounded(l.volatile, word, true)
	}
	for _, c := range l.conversations {
		c.label = slices.DeleteFunc(c.label, func(word string) bool { return slices.Contains(changed, word) })
	}
}

func (c *Conversation) isTakenByClient(m *jsonrpc.Message) bool {
	return m.Kind == jsonrpc.KindRequest && c.used.has(tables.Client, m.ID) && c.onlySender(m.Method) == tables.Client
}
