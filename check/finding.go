package check

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A Severity says how bad a finding is.
type Severity string

const (
	// SeverityError is for what the protocol forbids.
	SeverityError Severity = "error"
	// SeverityWarning is for what is legal but likely to be a mistake.
	SeverityWarning Severity = "warning"
)

// A Finding is one thing wrong at one place. Its pointer and message may hold
// a peer's text: print them through [Finding.String], or escape them.
type Finding struct {
	File string `json:"file"`
	// Line is that of the value at fault, which in a pretty-printed frame need
	// not be the frame's first.
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule"`
	// Pointer is the JSON pointer of the value at fault, from the frame's root.
	Pointer string `json:"pointer"`
	// Message says what is wrong and what to do.
	Message string `json:"message"`
}

// String returns "file:line: severity: pointer: message [rule]", on one line
// and safe to print. A line of zero is left out.
func (f Finding) String() string {
	text := f.Message
	if f.Pointer != "" {
		text = f.Pointer + ": " + text
	}
	place := f.File
	if f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	return peertext.Printable(fmt.Sprintf("%s: %s: %s [%s]", place, f.Severity, text, f.Rule))
}

func (c *Conversation) errorf(rule Rule, pointer, format string, args ...any) {
	c.reportf(SeverityError, rule, pointer, format, args...)
}

func (c *Conversation) warnf(rule Rule, pointer, format string, args ...any) {
	c.reportf(SeverityWarning, rule, pointer, format, args...)
}

// reportf reports a finding in the current message.
func (c *Conversation) reportf(severity Severity, rule Rule, pointer, format string, args ...any) {
	if c.frame.shortened && severity == SeverityError {
		c.warnCut() // what is left is JSON only by chance
		return
	}
	pointer = c.batchItem + pointer
	line := c.frame.Line
	if c.spansLines {
		line += transcript.Breaks(c.frame.Data[:rawjson.Offset(c.frame.Data, pointer)])
	}
	c.reportAt(line, severity, rule, pointer, format, args...)
}

func (k *checker) reportAt(line int, severity Severity, rule Rule, pointer, format string, args ...any) {
	k.report(Finding{k.opts.File, line, severity, rule, pointer, fmt.Sprintf(format, args...)})
}

// A cause is something that is reported only once.
type cause struct {
	rule          Rule
	scope, detail string
}

// isNew reports whether a cause has not been met before.
func (k *checker) isNew(rule Rule, scope, detail string) bool {
	key := cause{rule, scope, detail}
	if k.causes[key] {
		return false
	}
	putBounded(k.causes, cause{rule, strings.Clone(scope), strings.Clone(detail)}, true)
	return true
}

// putBounded adds to a map that no request's end empties. To bound memory, it
// starts afresh when the map is full.
func putBounded[K comparable, V any](m map[K]V, key K, value V) {
	const limit = 1 << 14
	if len(m) >= limit {
		clear(m)
	}
	m[key] = value
}
