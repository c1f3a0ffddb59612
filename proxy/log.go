package proxy

import (
	"hash/maphash"
	"log/slog"
	"regexp"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/tables"
)

// maxRemembered bounds the warnings that a logger knows that it has given.
const maxRemembered = 4096

type logger struct {
	*slog.Logger

	mu   sync.Mutex
	said map[uint64]bool
}

var (
	hashSeed   = maphash.MakeSeed()
	arrayIndex = regexp.MustCompile(`/[0-9]+\b`)
)

// hashOf stands for a peer's text in a map that must stay small.
func hashOf(text string) uint64 { return maphash.String(hashSeed, text) }

// once gives a warning, unless it has given one that differs at most in the
// indexes of a pointer. The rest are keys and values.
func (l *logger) once(message string, pairs ...string) {
	const longestValue = 500
	identity := message
	args := make([]any, len(pairs))
	for i, text := range pairs {
		text = peertext.Shorten(text, longestValue)
		args[i] = text
		identity += "\x00" + arrayIndex.ReplaceAllString(text, "/")
	}
	if l.isNew(hashOf(identity)) {
		l.Warn(message, args...)
	}
}

func (l *logger) isNew(key uint64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.said[key] {
		return false
	}
	if l.said == nil || len(l.said) == maxRemembered {
		l.said = map[uint64]bool{}
	}
	l.said[key] = true
	return true
}

func (l *logger) dropped(method string, why error) {
	l.once("dropped", "method", method, "why", errorText(why))
}

// repaired tells of repairs. What they concern is given as a key and a value, or not at all.
func (l *logger) repaired(peer tables.Sender, repairs []repair, subject ...string) {
	for _, done := range repairs {
		l.once("repaired", slices.Concat([]string{"peer", string(peer)}, subject, []string{"pointer", done.pointer, "repair", done.what})...)
	}
}

func (l *logger) leftOut(method, name string, why error) {
	l.once("left out", "method", method, "name", name, "why", why.Error())
}
