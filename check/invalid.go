package check

import (
	"errors"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

// salvage reads what it can of a message whose envelope is at fault, so that
// one fault does not leave its request open or its response unpaired.
func (m *message) salvage() {
	m.Method = rawjson.Text(rawjson.Find(m.text, "method"))
	m.Params = objectOrNil(rawjson.Find(m.text, "params"))
	m.Result = objectOrNil(rawjson.Find(m.text, "result"))
}

func objectOrNil(value []byte) []byte {
	if len(value) > 0 && value[0] == '{' {
		return value
	}
	return nil
}

// reportInvalid reports a message in which the codec met a fault. The codec stops at
// the first, so the schema is asked for all. r is the request that it answers.
func (c *Conversation) reportInvalid(m *message, sender tables.Sender, r *request, fault error) {
	if m.reported {
		return
	}
	frame := validate.Frame{Revision: m.rev, Sender: sender, Data: m.text}
	if r != nil && r.row.Live() && r.row.Kind == tables.KindRequest {
		frame.Request = r.frame()
	}
	if !c.listFaults(m, "", c.validator.Frame(frame)) {
		c.reportCodecFault(m, "", fault)
	}
}

// frame returns enough of a request to say what its result must be.
func (r *request) frame() []byte {
	id := jsonrpc.IntID(0)
	frame, err := r.row.AppendRequest(nil, id, r.params)
	if err != nil {
		// Without params this cannot fail.
		frame, _ = jsonrpc.AppendRequest(nil, r.rev, id, r.method, nil)
	}
	return frame
}

// listFaults reports the faults in a verdict of the schema on the value at a
// pointer, and whether there were any.
func (c *Conversation) listFaults(m *message, at string, verdict error) bool {
	invalid, ok := errors.AsType[*validate.Error](verdict)
	if ok {
		m.reported = true
		c.reportFaults(SeverityError, RuleInvalid, at, invalid, "in "+string(m.rev))
	}
	return ok
}

// reportFaults reports each fault, with whose rule it breaks.
func (c *Conversation) reportFaults(severity Severity, rule Rule, at string, invalid *validate.Error, whose string) {
	const limit = 100
	shown := invalid.Faults[:min(len(invalid.Faults), limit)]
	for _, fault := range shown {
		c.reportf(severity, rule, at+fault.Pointer, "%s (%s)", fault.Message, whose)
	}
	if more := len(invalid.Faults) - len(shown) + invalid.Omitted; more > 0 {
		c.reportf(severity, rule, at, "has %d more faults: mend those above and check again", more)
	}
}

// reportCodecFault reports the codec's fault, in the value at a pointer.
func (c *Conversation) reportCodecFault(m *message, at string, err error) {
	m.reported = true
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		c.errorf(RuleInvalid, at+fault.Pointer, "expected %s, found %s (in %s)", fault.Expected, fault.Found, m.rev)
	} else {
		c.errorf(RuleInvalid, at, "%v", err)
	}
}

// reportInvalidValue is reportInvalid for a value of a definition, at a pointer. The codec's
// fault has a pointer that starts with root.
func (c *Conversation) reportInvalidValue(m *message, at, definition string, text []byte, root string, err error) {
	if c.listFaults(m, at, c.validator.Value(m.rev, definition, text)) {
		return
	}
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		fault.Pointer = strings.TrimPrefix(fault.Pointer, root)
	}
	c.reportCodecFault(m, at, err)
}
