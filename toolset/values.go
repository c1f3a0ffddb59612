package toolset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
)

// asGenerated returns the value at pointer if it was generated from a tool's
// schema. The protocol's own types need a revision, so they use encoding/json.
func asGenerated(pointer any) (codec.Value, bool) {
	v, ok := pointer.(codec.Value)
	return v, ok && v.WireType().Known == nil
}

func encode(pointer any) ([]byte, error) {
	if v, ok := asGenerated(pointer); ok {
		return genrt.Marshal("", genrt.Options{}, v)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // a model reads this
	err := encoder.Encode(pointer)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// decode reads JSON that has been validated, and so has no repeated member.
func decode(data []byte, pointer any) error {
	opts := genrt.Options{MaxBytes: len(data)}
	if v, ok := asGenerated(pointer); ok {
		return genrt.Decode("", data, opts, v.DecodeWire)
	}
	var exact []byte
	err := genrt.Decode("", data, opts, func(d *genrt.Decoder) { exact = normalize(nil, d, reflect.TypeOf(pointer)) })
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(exact))
	decoder.UseNumber()
	err = decoder.Decode(pointer)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot hold the %.80s", cmp.Or(mismatch.Field, "the value"), mismatch.Value)
	}
	return err
}

// normalize appends the next value in a form that encoding/json reads into t as
// the validator read it. It drops the members that t lacks, since "NAME" would
// otherwise overwrite the validated "name", and writes integers as plain digits.
func normalize(dst []byte, d *genrt.Decoder, t reflect.Type) []byte {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	zero, next := reflect.Zero(t), d.Peek()
	isNumber := next == '-' || '0' <= next && next <= '9'
	switch kind := t.Kind(); {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
	case next == '{' && (kind == reflect.Struct || kind == reflect.Map):
		return normalizeObject(dst, d, t)
	case next == '[' && (kind == reflect.Slice || kind == reflect.Array):
		dst = append(dst, '[')
		for a := d.Array(); d.Item(&a); {
			dst = append(normalize(dst, d, t.Elem()), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), ']')
	case isNumber && zero.CanFloat():
		return strconv.AppendFloat(dst, d.ExactFloat(), 'g', -1, 64)
	case isNumber && (zero.CanInt() || zero.CanUint()):
		text := d.Skip()
		if n, _, fits := genrt.Integer(text); fits {
			return strconv.AppendInt(dst, n, 10)
		}
		return append(dst, text...)
	}
	return append(dst, d.Skip()...)
}

func normalizeObject(dst []byte, d *genrt.Decoder, t reflect.Type) []byte {
	dst = append(dst, '{')
	for o := d.Object(); d.Next(&o); {
		name := string(o.Key)
		if member := memberType(t, name); member != nil {
			dst = append(normalize(append(genrt.AppendText(dst, name), ':'), d, member), ',')
		} else {
			d.Skip()
		}
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), '}')
}

// memberType returns the type of the field with exactly that JSON name, or nil.
// As in encoding/json, the least deeply embedded wins.
func memberType(t reflect.Type, name string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	seen := map[reflect.Type]bool{t: true}
	for queue := []reflect.Type{t}; len(queue) > 0; queue = queue[1:] {
		for field := range queue[0].Fields() {
			tag := field.Tag.Get("json")
			tagged, _, _ := strings.Cut(tag, ",")
			inner := field.Type
			if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			embedded := field.Anonymous && inner.Kind() == reflect.Struct
			switch {
			case tag == "-":
			case embedded && tagged == "":
				if !seen[inner] {
					seen[inner], queue = true, append(queue, inner)
				}
			case (field.IsExported() || embedded) && cmp.Or(tagged, field.Name) == name:
				return field.Type
			}
		}
	}
	return nil
}
