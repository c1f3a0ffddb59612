package validate

import (
	"errors"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A pattern is an ECMA-262 regular expression that all validations share.
type pattern struct {
	source string
	shared *regexp2.Regexp
}

// sharedTimeout is short because a timeout belongs to the expression, not to the
// match. The rare match that needs longer gets a copy, with the time that its validation has left.
const sharedTimeout = 100 * time.Millisecond

func (s *Schema) pattern(source string) (*pattern, error) {
	if p := s.patterns[source]; p != nil {
		return p, nil
	}
	re, err := toolschema.Regexp(source)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = min(s.limits.Time, sharedTimeout)
	s.patterns[source] = &pattern{source, re}
	return s.patterns[source], nil
}

func (p *pattern) match(b *budget, text []rune) bool {
	b.checkClock()
	matched, err := p.shared.MatchRunes(text)
	if errors.Is(err, regexp2.ErrMatchTimeout) {
		own, _ := toolschema.Regexp(p.source) // it has compiled before
		// The engine adds to the timeout, which must not overflow.
		if left := min(b.timeLeft(), 1<<62); left > 0 {
			own.MatchTimeout = left
			matched, err = own.MatchRunes(text)
		}
	}
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		panic(pastLimit("Time", "the pattern %s needs more than %v", peertext.Quote(p.source), b.limits.Time))
	case err != nil:
		panic(pastLimit("Steps", "the pattern %s backtracks too far", peertext.Quote(p.source)))
	}
	return matched
}

// A meteredPattern is a pattern as the reference calls it.
type meteredPattern struct {
	*pattern
	meter *meter
}

func (p meteredPattern) String() string { return p.source }

func (p meteredPattern) MatchString(text string) bool {
	p.meter.budget.spend(1 + len(text)/bytesPerStep)
	return p.match(p.meter.budget, []rune(text))
}
