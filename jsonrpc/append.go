package jsonrpc

import (
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
)

// AppendRequest appends a request whose params are encoded at rev, or left out
// if nil. Like every function here that appends, it returns dst as it was on an
// error, whose pointer starts at the frame's root.
func AppendRequest(dst []byte, rev eras.Revision, id ID, method string, params codec.Value, opts ...codec.Option) ([]byte, error) {
	return appendValue(dst, rev, &Message{Kind: KindRequest, ID: id, Method: method}, params, opts)
}

// AppendNotification appends a notification whose params are encoded at rev, or left out if nil.
func AppendNotification(dst []byte, rev eras.Revision, method string, params codec.Value, opts ...codec.Option) ([]byte, error) {
	return appendValue(dst, rev, &Message{Kind: KindNotification, Method: method}, params, opts)
}

// AppendResult appends a response whose result is encoded at rev.
func AppendResult(dst []byte, rev eras.Revision, id ID, result codec.Value, opts ...codec.Option) ([]byte, error) {
	return appendValue(dst, rev, &Message{Kind: KindResult, ID: id}, result, opts)
}

// AppendError appends an error response, which has no id if id is zero.
func AppendError(dst []byte, id ID, err *Error, opts ...codec.Option) ([]byte, error) {
	return appendValue(dst, "", &Message{Kind: KindError, ID: id, Error: err}, nil, opts)
}

// Append appends the message. Its JSON text is checked and loses its white
// space. A field that is set though the Kind has no use for it is an error.
func (m Message) Append(dst []byte, opts ...codec.Option) ([]byte, error) {
	return appendValue(dst, "", &m, nil, opts)
}

func appendValue(dst []byte, rev eras.Revision, m *Message, body codec.Value, opts []codec.Option) ([]byte, error) {
	return genrt.Encode(rev, dst, genrt.Apply(opts), func(e *genrt.Encoder) { m.write(e, body) })
}

// The members that Extra may not hold: with one, the frame would read back as another.
var (
	callType     = genrt.Type{Name: "Message", Names: []genrt.Name{{Text: "jsonrpc"}, {Text: "id"}, {Text: "method"}, {Text: "params"}}}
	responseType = genrt.Type{Name: "Message", Names: []genrt.Name{{Text: "jsonrpc"}, {Text: "id"}, {Text: "method"}, {Text: "result"}, {Text: "error"}}}
	anyObject    = []genrt.Rule{{Shape: &genrt.Shape{Kinds: genrt.KindObject}}}
)

// write writes the message. A body that is not nil takes the place of its Params or Result.
func (m *Message) write(e *genrt.Encoder, body codec.Value) {
	if m.Kind < KindRequest || m.Kind > KindError {
		e.Fail(codec.CauseInvalid, "a request, a notification, a result or an error", m.Kind.String())
	} else if field := m.unusedField(); field != "" {
		e.Fail(codec.CauseInvalid, "no "+field+" in a message of kind "+m.Kind.String(), "one")
	}
	if !e.Begin(false) {
		return
	}
	e.Key(`"jsonrpc":"2.0",`)
	if m.NullID {
		e.Key(`"id":null,`)
	} else if !m.ID.IsZero() || m.Kind == KindRequest || m.Kind == KindResult {
		e.Key(`"id":`)
		m.ID.EncodeWire(e)
	}
	switch m.Kind {
	case KindError:
		e.Key(`"error":`)
		m.Error.EncodeWire(e)
		e.End(&responseType, &m.Extra)
	case KindResult:
		e.Key(`"result":`)
		writeBody(e, body, m.Result)
		e.End(&responseType, &m.Extra)
	default:
		e.Key(`"method":`)
		e.Text(m.Method)
		if body != nil || len(m.Params) > 0 {
			e.Key(`"params":`)
			writeBody(e, body, m.Params)
		}
		e.End(&callType, &m.Extra)
	}
}

func writeBody(e *genrt.Encoder, body codec.Value, text []byte) {
	if len(text) > 0 {
		e.Raw(text, anyObject)
	} else {
		e.Value(body)
	}
}

// unusedField names a field that is set but would not be written.
func (m *Message) unusedField() string {
	switch {
	case !m.ID.IsZero() && m.Kind == KindNotification:
		return "ID"
	case m.NullID && (m.Kind != KindError || !m.ID.IsZero()):
		return "NullID"
	case m.Method != "" && m.Kind.IsResponse():
		return "Method"
	case m.Params != nil && m.Kind.IsResponse():
		return "Params"
	case m.Result != nil && m.Kind != KindResult:
		return "Result"
	case m.Error != nil && m.Kind != KindError:
		return "Error"
	}
	return ""
}
