package tools

import (
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A matchClock adds up the time that one schema's patterns have run.
type matchClock struct{ used time.Duration }

// A pattern matches the names of members.
type pattern struct {
	*regexp2.Regexp
	clock *matchClock
}

func (c *matchClock) compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := toolschema.Regexp(source)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = time.Second
	return pattern{re, c}, nil
}

// MatchString reports no match once time has run out. The value is still validated at run time.
func (p pattern) MatchString(text string) bool {
	if p.clock.used > maxSearchTime {
		return false
	}
	start := time.Now()
	matched, _ := p.Regexp.MatchString(text)
	p.clock.used += time.Since(start)
	return matched
}
