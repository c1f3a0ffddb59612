package proxy

import (
	"hash/maphash"
	"log/slog"
	"regexp"
	"sync"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

// maxRemembered bounds the warnings that a logger knows that it has given.
const maxRemembered = 4096

type logger struct {
	*slog.Logger

	mu   sync.Mutex
	said map[uint64]bool
}

var (
	logSeed    = maphash.MakeSeed()
	arrayIndex = regexp.MustCompile(`/[0-9]+\b`)
)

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
	if l.isNew(maphash.String(logSeed, identity)) {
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

func (l *logger) leftOut(method, name string, why error) {
	l.once("left out", "method", method, "name", name, "why", why.Error())
}
