package jsonrpc

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
)

// IsBatch reports whether a frame starts as an array does.
func IsBatch(frame []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(frame, " \t\r\n"), []byte("["))
}

// A BatchItem is one member of a batch: what [Parse] returns for it, and its text,
// which is part of the frame.
type BatchItem struct {
	Message Message
	Err     error
	Text    json.RawMessage
}

// ParseBatch reads a frame that holds an array of messages. A member that is no
// valid message has its own error and does not spoil the others. The batch as
// a whole fails if it is not JSON, is empty, or is past a limit.
func ParseBatch(frame []byte, opts ...codec.Option) ([]BatchItem, error) {
	options := genrt.Apply(opts)
	var spans []span
	if err := genrt.Decode("", frame, options, func(d *genrt.Decoder) { spans = split(d, options.MaxBatch) }); err != nil {
		if hasCause(err, codec.CauseLimit) {
			return nil, err // without reading on, which is what the limit is to prevent
		}
		if _, textErr := readIDAndKind(frame, options); hasCause(textErr, codec.CauseSyntax) {
			return nil, textErr
		}
		return nil, err
	}
	items := make([]BatchItem, len(spans))
	for i, s := range spans {
		options.Prefix = "/" + strconv.Itoa(i)
		m, err := parse(s.text, options)
		items[i] = BatchItem{Message: m, Err: s.shift(err), Text: s.text}
	}
	return items, nil
}

func split(d *genrt.Decoder, limit int) (spans []span) {
	if limit <= 0 {
		limit = codec.DefaultMaxBatch
	}
	start := d.Pos()
	for a := d.Array(); d.Item(&a); spans = append(spans, skip(d)) {
		if len(spans) == limit {
			d.Fail(codec.CauseLimit, start, "at most "+strconv.Itoa(limit)+" messages (the limit MaxBatch)", "more")
		}
	}
	if len(spans) == 0 {
		d.Fail(codec.CauseInvalid, start, aBatch, "an empty array")
	}
	return spans
}

const aBatch = "a batch of at least one message"

// AppendBatch appends an array of messages, which must not be empty, to dst.
// On an error it returns dst as it was.
func AppendBatch(dst []byte, messages []Message, opts ...codec.Option) ([]byte, error) {
	return genrt.Encode("", dst, genrt.Apply(opts), func(e *genrt.Encoder) {
		if len(messages) == 0 {
			e.Fail(codec.CauseInvalid, aBatch, "none")
		}
		genrt.WriteSlice(e, messages, func(e *genrt.Encoder, m Message) { m.write(e, nil) })
	})
}
