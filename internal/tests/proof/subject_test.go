package proof

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

var reference = validate.New(tables.Core())

// A subject is a way to read JSON at one revision, by the codec and by the reference.
type subject interface {
	fmt.Stringer
	validate(data []byte) error
	foreign(data []byte) ([]validate.Foreign, error)
	// decode reads data with the codec, and returns the way to write it again.
	decode(data []byte) (encode func() ([]byte, error), err error)
}

// A definition reads a value as the type that the schema names.
type definition struct {
	rev  eras.Revision
	name string
}

func (d definition) String() string             { return fmt.Sprintf("%s at %s", d.name, d.rev) }
func (d definition) validate(data []byte) error { return reference.Value(d.rev, d.name, data) }

func (d definition) foreign(data []byte) ([]validate.Foreign, error) {
	return reference.ForeignInValue(d.rev, d.name, data)
}

func (d definition) hasType() bool {
	_, ok := mcptypes.New(d.rev, d.name)
	return ok
}

func (d definition) unmarshal(data []byte, opts ...codec.Option) (codec.Value, error) {
	v, _ := mcptypes.New(d.rev, d.name)
	return v, codec.Unmarshal(d.rev, data, v, opts...)
}

func (d definition) decode(data []byte) (func() ([]byte, error), error) {
	v, err := d.unmarshal(data)
	return func() ([]byte, error) { return codec.Marshal(d.rev, v) }, err
}

// A frame reads a message or batch through jsonrpc and the table.
type frame struct {
	rev      eras.Revision
	sender   tables.Sender
	request  []byte // what a response answers
	extended bool   // the table has the extensions' rows
}

func (f frame) table() *tables.Table {
	if f.extended {
		return shipped.Table()
	}
	return tables.Core()
}

func (f frame) String() string {
	return fmt.Sprintf("a frame from the %s at %s, after %s", f.sender, f.rev, f.request)
}

func (f frame) with(data []byte) validate.Frame {
	return validate.Frame{Revision: f.rev, Sender: f.sender, Data: data, Request: f.request}
}

func (f frame) validate(data []byte) error { return validate.New(f.table()).Frame(f.with(data)) }

func (f frame) foreign(data []byte) ([]validate.Foreign, error) {
	return validate.New(f.table()).ForeignInFrame(f.with(data))
}

// errNoPlace is for what the parser takes but a router turns away.
var errNoPlace = errors.New("the revision has no place for the frame")

func (f frame) decode(data []byte) (func() ([]byte, error), error) {
	if jsonrpc.IsBatch(data) {
		return f.decodeBatch(data)
	}
	m, err := jsonrpc.Parse(data)
	if err != nil {
		return nil, err
	}
	body, err := f.body(m)
	return func() ([]byte, error) {
		if err := body.store(&m); err != nil {
			return nil, err
		}
		return m.Append(nil)
	}, err
}

func (f frame) decodeBatch(data []byte) (func() ([]byte, error), error) {
	items, err := jsonrpc.ParseBatch(data)
	if err != nil {
		return nil, err
	}
	messages, bodies := make([]jsonrpc.Message, len(items)), make([]body, len(items))
	for i, item := range items {
		messages[i] = item.Message
		if item.Err != nil {
			return nil, item.Err
		}
		if bodies[i], err = f.body(item.Message); err != nil {
			return nil, below(i, err)
		}
	}
	isOtherSide := func(m jsonrpc.Message) bool { return m.Kind.IsResponse() != messages[0].Kind.IsResponse() }
	if f.rev != eras.V20250326 || slices.ContainsFunc(messages, isOtherSide) {
		return nil, errNoPlace
	}
	return func() ([]byte, error) {
		for i := range messages {
			if err := bodies[i].store(&messages[i]); err != nil {
				return nil, below(i, err)
			}
		}
		return jsonrpc.AppendBatch(nil, messages)
	}, nil
}

func below(index int, err error) error {
	if e, ok := errors.AsType[*codec.Error](err); ok {
		e.Pointer = fmt.Sprintf("/%d%s", index, e.Pointer)
	}
	return err
}

// A body is a message's params, result or error data, decoded.
type body struct {
	row   tables.Row
	value codec.Value
}

func (f frame) body(m jsonrpc.Message, opts ...codec.Option) (b body, err error) {
	switch m.Kind {
	case jsonrpc.KindError:
		b.row.Revision = f.rev
		if code, known := f.table().LookupError(m.Error.Code, f.rev); known {
			b.value, err = code.DecodeData(m.Error.Data, opts...)
		}
	case jsonrpc.KindResult:
		request, _ := jsonrpc.Parse(f.request)
		b.row, _ = f.table().Lookup(request.Method, f.rev, f.sender.Peer())
		if b.row.Kind != tables.KindRequest {
			return b, errNoPlace
		}
		params, _ := b.row.DecodeParams(request.Params)
		b.value, err = b.row.DecodeResult(params, m.Result, opts...)
	default:
		b.row, _ = f.table().Lookup(m.Method, f.rev, f.sender)
		if string(b.row.Kind) != m.Kind.String() {
			return b, errNoPlace
		}
		b.value, err = b.row.DecodeParams(m.Params, opts...)
	}
	return b, err
}

// store encodes the body into the message that it came from.
func (b body) store(m *jsonrpc.Message) (err error) {
	switch {
	case m.Params != nil:
		m.Params, err = b.row.AppendParams(nil, b.value)
	case m.Result != nil:
		m.Result, err = b.row.AppendResult(nil, b.value)
	case m.Error != nil && b.value != nil:
		m.Error.Data, err = codec.Marshal(b.row.Revision, b.value)
	}
	return err
}
