package binding

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// asGenerated returns the value at pointer if it was generated from a tool's
// schema. The protocol's own types need a revision, so they use encoding/json.
func asGenerated(pointer any) (codec.Value, bool) {
	v, ok := pointer.(codec.Value)
	return v, ok && v.WireType().Known == nil
}

// Decode reads JSON that has been validated, and so has no repeated member.
func (b *Binding) Decode(data []byte, pointer any) error {
	opts := genrt.Options{MaxBytes: len(data)}
	if v, ok := asGenerated(pointer); ok {
		return genrt.Decode("", data, opts, v.DecodeWire)
	}
	var exact []byte
	if err := genrt.Decode("", data, opts, func(d *genrt.Decoder) { exact = b.normalize(make([]byte, 0, len(data)+1), d) }); err != nil {
		return err
	}
	err := b.unmarshal(exact, pointer)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot hold the %.80s", cmp.Or(mismatch.Field, "the value"), mismatch.Value)
	}
	if err != nil {
		var at string
		_ = genrt.Decode("", data, opts, func(d *genrt.Decoder) { at, _ = b.findRefusal(d) }) // which may stop short of the end
		if at != "" {
			return fmt.Errorf("%s: %w", peertext.Printable(peertext.Shorten(at, 200)), err)
		}
	}
	return err
}

// findRefusal returns the pointer of the first value that its own type will not
// read, as a time.Time may not. encoding/json does not say where that was.
func (b *Binding) findRefusal(d *genrt.Decoder) (pointer string, found bool) {
	switch next := d.Peek(); {
	case b == nil || next == 'n' || b.typ.Kind() == reflect.Interface:
		d.Skip()
	case b.readsItself:
		return "", json.Unmarshal(d.Skip(), reflect.New(b.typ).Interface()) != nil
	case next == '[':
		for i, a := 0, d.Array(); d.Item(&a); i++ {
			if below, found := b.items.findRefusal(d); found {
				return "/" + strconv.Itoa(i) + below, true
			}
		}
	case next == '{':
		for o := d.Object(); d.Next(&o); {
			name, binding := string(o.Key), b.others
			if m := b.byProperty[name]; m != nil {
				binding = m.Binding
			}
			if below, found := binding.findRefusal(d); found {
				return jsonptr.Step(name) + below, true
			}
		}
	default:
		d.Skip()
	}
	return "", false
}

// unmarshal keeps the digits of a number in an interface. Only a json.Decoder can, and it costs more.
func (b *Binding) unmarshal(data []byte, pointer any) error {
	if !b.hasInterface {
		return json.Unmarshal(data, pointer)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(pointer)
}

// normalize appends the next value in a form that encoding/json reads as the
// validator read it. It drops the members that no field is bound to, since "NAME"
// would otherwise overwrite the validated "name", and writes integers as plain digits.
func (b *Binding) normalize(dst []byte, d *genrt.Decoder) []byte {
	next, kind := d.Peek(), b.typ.Kind()
	isNumber := next == '-' || '0' <= next && next <= '9'
	switch {
	case b.readsItself:
	case next == '{' && (kind == reflect.Struct || kind == reflect.Map):
		return b.normalizeObject(dst, d)
	case next == '[' && (kind == reflect.Slice || kind == reflect.Array):
		dst = append(dst, '[')
		for a := d.Array(); d.Item(&a); {
			dst = append(b.items.normalize(dst, d), ',')
		}
		return closeWith(dst, ']')
	case isNumber && (kind == reflect.Float32 || kind == reflect.Float64):
		return strconv.AppendFloat(dst, d.ExactFloat(), 'g', -1, 64)
	case isNumber && reflect.Int <= kind && kind <= reflect.Uintptr:
		digits := d.Skip()
		if n, _, fits := genrt.Integer(digits); fits {
			return strconv.AppendInt(dst, n, 10)
		}
		return append(dst, digits...)
	}
	return append(dst, d.Skip()...)
}

func (b *Binding) normalizeObject(dst []byte, d *genrt.Decoder) []byte {
	dst = append(dst, '{')
	for o := d.Object(); d.Next(&o); {
		switch m := b.byProperty[string(o.Key)]; {
		case m != nil:
			dst = append(m.normalize(appendName(dst, m.field), d), ',')
		case b.others != nil:
			dst = append(b.others.normalize(appendName(dst, string(o.Key)), d), ',')
		default:
			d.Skip()
		}
	}
	return closeWith(dst, '}')
}

// Encode writes the value at pointer, with the schema's spelling of names and
// with no null where the schema refuses one and the value is a nil slice, map or pointer.
func (b *Binding) Encode(pointer any) ([]byte, error) {
	if v, ok := asGenerated(pointer); ok {
		return genrt.Marshal("", genrt.Options{}, v)
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false) // a model reads this
	err := encoder.Encode(pointer)
	value := bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
	if err == nil && (b.renames || bytes.Contains(value, []byte("null"))) {
		value = b.conform(make([]byte, 0, len(value)), value)
	}
	return value, err
}

// conform appends a value that encoding/json wrote, as Encode describes.
func (b *Binding) conform(dst, value []byte) []byte {
	switch {
	case b == nil || b.writesItself:
	case string(value) == "null" && b.empty != "":
		return append(dst, b.empty...)
	case value[0] == '[':
		dst = append(dst, '[')
		for _, item := range rawjson.Items(value) {
			dst = append(b.items.conform(dst, item), ',')
		}
		return closeWith(dst, ']')
	case value[0] == '{':
		dst = append(dst, '{')
		for name, child := range rawjson.Members(value) {
			m := b.byField[string(name)]
			if m == nil {
				dst = append(b.others.conform(appendName(dst, string(name)), child), ',')
			} else if string(child) != "null" || m.empty != "" || !m.omitNull {
				dst = append(m.conform(appendName(dst, m.property), child), ',')
			}
		}
		return closeWith(dst, '}')
	}
	return append(dst, value...)
}

func appendName(dst []byte, name string) []byte { return append(genrt.AppendText(dst, name), ':') }

// closeWith ends an array or object in which each element was followed by a comma.
func closeWith(dst []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(dst, []byte(",")), bracket)
}
