package genrt

import (
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A locator turns offsets into JSON pointers. It needs the text to be well
// formed only up to the offset, and resumes where it stopped, so rising
// offsets cost one pass in all.
type locator struct {
	text  []byte
	pos   int
	steps []step
}

type step struct {
	object bool
	key    []byte // with its quotes; nil between members
	index  int
}

// pointer returns the pointer of the value at offset, or of its named member.
func (l *locator) pointer(offset int, member string) string {
	l.advance(min(offset, len(l.text)))
	var b strings.Builder
	for _, s := range l.steps {
		switch {
		case !s.object:
			b.WriteString("/" + strconv.Itoa(s.index))
		case s.key != nil:
			b.WriteString(jsonptr.Step(string(unescape(nil, s.key[1:len(s.key)-1]))))
		}
	}
	if member != "" {
		b.WriteString(jsonptr.Step(member))
	}
	return b.String()
}

func (l *locator) advance(offset int) {
	var outside step
	for l.pos < offset {
		top := &outside
		if len(l.steps) > 0 {
			top = &l.steps[len(l.steps)-1]
		}
		start := l.pos
		l.pos++
		switch c := l.text[start]; c {
		case '{', '[':
			l.steps = append(l.steps, step{object: c == '{'})
		case '}', ']':
			l.steps = l.steps[:max(len(l.steps)-1, 0)]
		case ',':
			top.key = nil
			top.index++
		case '"':
			l.pos = rawjson.StringEnd(l.text, start)
			if top.object && top.key == nil && l.pos <= offset {
				top.key = l.text[start:l.pos]
			}
		}
	}
}
