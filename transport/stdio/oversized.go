package stdio

import (
	"fmt"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// An oversizedLine is a line that was too long to keep. Its outline, the text
// without what is nested in the top-level members, still has the id, so whoever
// waits for that message can be told. Many writers put the id last.
type oversizedLine struct {
	limit   int
	outline []byte
	nesting rawjson.Nesting
}

const maxOutline = 4 << 10

func (o *oversizedLine) Error() string {
	return fmt.Sprintf("stdio: a line is longer than the limit of %d bytes", o.limit)
}

func (o *oversizedLine) add(text []byte) {
	for _, b := range text {
		before := o.nesting.Depth
		o.nesting.Step(b)
		if min(before, o.nesting.Depth) <= 1 && len(o.outline) < maxOutline {
			o.outline = append(o.outline, b)
		}
	}
}

// refusal returns an error response with the line's id, if that is known, and
// what kind of message the line was.
func (o *oversizedLine) refusal() ([]byte, jsonrpc.Kind) {
	m, _ := jsonrpc.Parse(o.outline) // a faulty message still has what addresses a refusal
	fault := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: o.Error()}
	frame, _ := jsonrpc.AppendError(nil, m.ID, fault) // which fails only for bad data
	return frame, m.Kind
}
