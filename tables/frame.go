package tables

import (
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// Pending finds the request that an id belongs to: its method, and its params,
// which may be nil unless they asked for a task. It must only look, for it may
// be called more than once for a frame, and with an id that is not the frame's.
type Pending func(id jsonrpc.ID) (method string, params codec.Value, ok bool)

// Decode reads a whole frame that sender sent at a revision. It returns what
// [jsonrpc.Parse] does, and the params or result as the method's row decodes
// them. An error response has neither, so its value is nil. Pending may be nil
// if no result is expected.
//
// It gives what Parse, [Table.Lookup] and the row give in turn, but reads a
// usual frame once instead of twice.
func (t *Table) Decode(revision eras.Revision, sender Sender, frame []byte, pending Pending, opts ...codec.Option) (jsonrpc.Message, codec.Value, error) {
	f := frameReader{table: t, revision: revision, sender: sender, frame: frame}
	if genrt.Decode(revision, frame, genrt.Apply(opts), func(d *genrt.Decoder) { f.read(d, pending) }) == nil {
		return f.message, f.value, nil
	}
	m, err := jsonrpc.Parse(frame, opts...)
	if err != nil || m.Kind == jsonrpc.KindError {
		return m, nil, err
	}
	v, err := t.decodeBody(revision, sender, &m, pending, opts)
	return m, v, err
}

func (t *Table) decodeBody(revision eras.Revision, sender Sender, m *jsonrpc.Message, pending Pending, opts []codec.Option) (codec.Value, error) {
	noRow := Row{Revision: revision}
	method, kind := m.Method, kindOf(m)
	var params codec.Value
	if m.Kind == jsonrpc.KindResult {
		var ok bool
		if method, params, ok = pending.find(m.ID); !ok {
			return nil, noRow.failure("/id", codec.CauseInvalid, "the id of a pending request", m.ID.String())
		}
		sender = sender.Peer()
	}
	switch row := t.find(method, revision, sender); {
	case row == nil:
		return nil, noRow.failure(atMethod, codec.CauseUnsupported, "a method and a revision that the table has", strconv.Quote(method))
	case row.Kind != kind:
		return nil, row.unusableError("a live " + string(kind))
	case m.Kind == jsonrpc.KindResult:
		return row.DecodeResult(params, m.Result, opts...)
	default:
		return row.DecodeParams(m.Params, opts...)
	}
}

func (p Pending) find(id jsonrpc.ID) (method string, params codec.Value, ok bool) {
	if p == nil {
		return "", nil, false
	}
	return p(id)
}

// kindOf returns the kind of row that a message needs.
func kindOf(m *jsonrpc.Message) Kind {
	if m.ID.IsZero() {
		return KindNotification
	}
	return KindRequest
}

// A frameReader reads a valid frame of the usual members in one pass. At
// anything else it fails, and [Table.Decode] parses the frame first, which says what is wrong, if anything is.
type frameReader struct {
	table    *Table
	revision eras.Revision
	sender   Sender
	frame    []byte

	message jsonrpc.Message
	row     *Row
	value   codec.Value
}

const (
	seenVersion = iota
	seenID
	seenMethod
	seenBody
)

func useTwoPasses(d *genrt.Decoder) { d.Fail(codec.CauseInvalid, 0, "a usual frame", "another") }

func (f *frameReader) read(d *genrt.Decoder, pending Pending) {
	m := &f.message
	var named *Row          // by the method member
	var answered jsonrpc.ID // the id that the result was read for
	readMethod := func() { named = f.table.row(rowsNamed(f.table, d.TextBytes()), f.revision, f.sender) }
	o := d.Object()
	for d.Next(&o) {
		switch string(o.Key) {
		case "jsonrpc":
			d.Member(&o, seenVersion)
			d.Const("2.0")
		case "id":
			d.Member(&o, seenID)
			m.ID.DecodeWire(d)
		case "method":
			d.Member(&o, seenMethod)
			readMethod()
		case "params":
			if d.Member(&o, seenBody); !o.Seen(seenMethod) {
				d.Guess(`"method":`, readMethod)
			}
			m.Params = f.readBody(d, named, func() codec.Value { return named.Params.info.decode(d) })
		case "result":
			d.Member(&o, seenBody)
			if answered = m.ID; !o.Seen(seenID) {
				d.Guess(`"id":`, func() { answered.DecodeWire(d) })
			}
			m.Result = f.readResult(d, answered, pending)
		default:
			useTwoPasses(d)
		}
	}
	switch {
	case d.Failed() || !o.Seen(seenVersion) || f.row == nil || f.row.Kind != kindOf(m):
		useTwoPasses(d)
	case m.Result != nil && !o.Seen(seenMethod) && answered == m.ID:
		m.Kind = jsonrpc.KindResult
	case m.Result != nil || !o.Seen(seenMethod) || named != f.row:
		useTwoPasses(d)
	case m.ID.IsZero():
		m.Kind, m.Method = jsonrpc.KindNotification, f.row.Method
	default:
		m.Kind, m.Method = jsonrpc.KindRequest, f.row.Method
	}
}

func (f *frameReader) readResult(d *genrt.Decoder, id jsonrpc.ID, pending Pending) []byte {
	var row *Row
	var params codec.Value
	if !id.IsZero() {
		if method, asked, ok := pending.find(id); ok {
			row, params = f.table.find(method, f.revision, f.sender.Peer()), asked
		}
	}
	if row != nil && row.results == nil {
		row = nil
	}
	return f.readBody(d, row, func() codec.Value { return row.readResult(d, params) })
}

func (f *frameReader) readBody(d *genrt.Decoder, row *Row, read func() codec.Value) []byte {
	if row == nil || row.Params.info == nil || row.Kept || d.Peek() != '{' {
		useTwoPasses(d)
		return nil
	}
	start := d.Pos()
	f.row, f.value = row, read()
	return f.frame[start:d.Pos():d.Pos()]
}
