package jsonrpc

import (
	"bytes"
	"errors"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
)

// Parse reads a frame that holds one message. It checks the syntax of all of
// it, and the limits that the options set.
//
// The message's Params and Result are parts of frame, not copies: decode them
// or clone them before reusing it. Nothing else aliases it.
//
// If the frame is JSON but no valid message, then beside the error the message
// has what is needed to address a [Refusal]: the ID, if there is exactly one and
// it is valid, and the Kind that its members suggest, if any.
func Parse(frame []byte, opts ...codec.Option) (Message, error) {
	return parse(frame, genrt.Apply(opts))
}

func parse(frame []byte, opts genrt.Options) (Message, error) {
	var env envelope
	err := genrt.Decode("", frame, opts, env.read)
	if err == nil {
		err = env.readBody(opts)
	}
	if err == nil {
		return env.Message, nil
	}
	// The first fault may hide broken syntax further on, which outranks it.
	m, textErr := readIDAndKind(frame, opts)
	if hasCause(textErr, codec.CauseSyntax) {
		return Message{}, textErr
	}
	return m, err
}

// The members of an envelope, as an Object tracks them.
const (
	memberVersion = iota
	memberID
	memberMethod
	memberParams
	memberResult
	memberError
)

// An envelope is a message being read. What params, result and error mean
// depends on the other members, so they wait as spans of the frame.
type envelope struct {
	Message
	params, result, error span
}

type span struct {
	start int
	text  []byte
}

func skip(d *genrt.Decoder) span {
	start := d.Pos()
	return span{start, d.Skip()}
}

func (env *envelope) read(d *genrt.Decoder) {
	var idAt int
	o := d.Object()
	for d.Next(&o) {
		switch string(o.Key) {
		case "jsonrpc":
			d.Member(&o, memberVersion)
			d.Const("2.0")
		case "id":
			d.Member(&o, memberID)
			idAt = d.Pos()
			env.NullID = d.Null()
			if !env.NullID {
				env.ID.DecodeWire(d)
			}
		case "method":
			d.Member(&o, memberMethod)
			env.Method = string(d.TextBytes())
		case "params":
			d.Member(&o, memberParams)
			if d.Present() {
				env.params = skip(d)
			}
		case "result":
			d.Member(&o, memberResult)
			env.result = skip(d)
		case "error":
			d.Member(&o, memberError)
			env.error = skip(d)
		default:
			d.Unknown(&o, &env.Extra)
		}
	}
	env.Kind = kindOf(o.Seen(memberID), o.Seen(memberMethod), o.Seen(memberResult), o.Seen(memberError))
	switch {
	case !o.Seen(memberVersion):
		d.Missing(&o, "jsonrpc")
	case env.Kind == 0:
		d.MissingAll(&o, "method", "result", "error")
	case env.Kind == KindError && o.Seen(memberResult):
		d.Fail(codec.CauseInvalid, max(env.result.start, env.error.start), "a result or an error", "both")
	case env.NullID && env.Kind != KindError:
		d.Fail(codec.CauseInvalid, idAt, anID, "null")
	case env.Kind == KindResult && !o.Seen(memberID):
		d.Missing(&o, "id")
	}
}

func kindOf(hasID, hasMethod, hasResult, hasError bool) Kind {
	switch {
	case hasMethod && hasID:
		return KindRequest
	case hasMethod:
		return KindNotification
	case hasError:
		return KindError
	case hasResult:
		return KindResult
	}
	return 0
}

// readBody takes the member that the kind calls for. The others are kept as unknown members.
func (env *envelope) readBody(opts genrt.Options) error {
	switch env.Kind {
	case KindResult:
		env.keep("params", env.params)
		env.Result = env.result.text
		return env.result.wantObject("/result", opts)
	case KindError:
		env.keep("params", env.params)
		env.Error = new(Error)
		return env.error.decode("/error", opts, env.Error.DecodeWire)
	}
	env.keep("result", env.result)
	env.keep("error", env.error)
	env.Params = env.params.text
	return env.params.wantObject("/params", opts)
}

func (env *envelope) keep(name string, s span) {
	if s.text != nil {
		env.Extra.Set(name, bytes.Clone(s.text))
	}
}

func (s span) wantObject(pointer string, opts genrt.Options) error {
	if s.text == nil || s.text[0] == '{' {
		return nil
	}
	return s.decode(pointer, opts, func(d *genrt.Decoder) { d.Mismatch("an object") })
}

func (s span) decode(pointer string, opts genrt.Options, read func(*genrt.Decoder)) error {
	opts.Prefix += pointer
	return s.shift(genrt.Decode("", s.text, opts, read))
}

// shift makes the offset of a fault in the span count from the frame's start.
func (s span) shift(err error) error {
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		fault.Offset += s.start
	}
	return err
}

// readIDAndKind reads the id and the kind of a frame that is no valid message, as
// far as it is JSON within the limits.
func readIDAndKind(frame []byte, opts genrt.Options) (Message, error) {
	var id span
	var ids int
	var hasMethod, hasResult, hasError bool
	err := genrt.Decode("", frame, opts, func(d *genrt.Decoder) {
		if d.Peek() != '{' {
			d.Skip()
			return
		}
		for o := d.Object(); d.Next(&o); {
			switch string(o.Key) {
			case "id":
				id, ids = skip(d), ids+1
				continue
			case "method":
				hasMethod = true
			case "result":
				hasResult = true
			case "error":
				hasError = true
			}
			d.Skip()
		}
	})
	m := Message{Kind: kindOf(ids > 0, hasMethod, hasResult, hasError)}
	if ids != 1 || id.decode("", opts, m.ID.DecodeWire) != nil {
		m.ID = ID{}
	}
	return m, err
}
