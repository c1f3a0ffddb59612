package dispatch

import (
	"bytes"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// WithPassThrough is for a proxy whose handler only returns the result of
// [Client.Request] as that of call. If a tool's result has content, and is just what
// the call's peer may be sent, it is then checked but neither decoded nor encoded.
// It comes as a value of a private type, which serves for nothing else.
func WithPassThrough(call *Call) RequestOption { return func(r *request) { r.passTo = call } }

// passesThrough reports whether the request's result may be passed on as a server at rev wrote it.
func (r *request) passesThrough(rev eras.Revision) bool {
	_, untyped := r.reader.(rowReader)
	return r.passTo != nil && untyped && r.method == tables.MethodCallTool && r.passTo.Method() == r.method && r.passTo.Revision() == rev
}

// A passedResult is a server's result, already in the response to the call that it is for.
type passedResult struct {
	call    *Call
	frame   *[]byte // from replyMemory
	isError bool
}

var passedResultType = genrt.Type{Name: "a result for WithPassThrough"}

func (*passedResult) WireType() *genrt.Type       { return &passedResultType }
func (*passedResult) DecodeWire(d *genrt.Decoder) { d.Into(true) }
func (*passedResult) EncodeWire(e *genrt.Encoder) {
	e.Fail(codec.CauseInvalid, "a decoded result", passedResultType.Name)
}

func withVerbatim(opts []codec.Option) []codec.Option {
	return append(slices.Clip(opts), func(o *genrt.Options) { o.Verbatim, o.Lenient, o.Report = true, false, nil })
}

// passThrough settles the request that a frame answers, and reports true, if the result can be passed on as it is.
func (c *Client) passThrough(frame []byte, rev eras.Revision) bool {
	if c.passing.Load() == 0 {
		return false
	}
	m, body, err := c.table.Decode(rev, tables.Server, frame, func(id jsonrpc.ID) (string, codec.Value, bool) {
		if w := c.pending.expecting(id, rev); w != nil && w.request.passesThrough(rev) {
			return w.row.Method, w.params, true
		}
		return "", nil, false
	}, c.verbatimOptions...)
	outline, ok := body.(*mcptypes.CallToolResult)
	if err != nil || !ok || len(outline.Content) == 0 || bytes.IndexByte(m.Result, '\n') >= 0 || bytes.IndexByte(m.Result, '\r') >= 0 {
		return false
	}
	w := c.pending.expecting(m.ID, rev)
	if w == nil {
		return false
	}
	passed := w.request.passTo.passResult(m.Result, outline)
	return passed != nil && c.pending.settle(m.ID, outcome{value: passed, answered: true})
}

// passResult puts a result's checked text in the call's response. It returns nil if the text would need editing.
func (c *Call) passResult(text []byte, outline *mcptypes.CallToolResult) *passedResult {
	info := c.conn.router.info
	lacksInfo := info != nil && c.Revision().Era() == eras.Modern && outline.Meta.GetServerInfo() == nil
	if lacksInfo && outline.Meta != nil {
		return nil
	}
	memory := replyMemory.Get().(*[]byte)
	frame, err := jsonrpc.AppendResult(*memory, c.Revision(), c.id, new(Raw))
	if err != nil {
		return nil
	}
	frame = append(bytes.TrimSuffix(frame, []byte("{}}")), text...)
	if lacksInfo {
		frame = append(frame[:len(frame)-len("}")], `,"`+keyMeta+`":{"`+keyServerInfo+`":`...)
		frame = append(append(frame, info...), "}}"...)
	}
	*memory = append(frame, '}')
	return &passedResult{call: c, frame: memory, isError: outline.GetIsError()}
}
