package check

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// warnBase64 warns of binary data that does not decode, anywhere in a value.
func (c *Conversation) warnBase64(at string, text []byte, value codec.Value) {
	for _, fault := range c.binary.badBase64(reflect.ValueOf(value)) {
		slices.Reverse(fault.steps)
		c.warnf(RuleBase64, at+pointerIn(text, fault.steps), "is not base64 (%v): send the standard alphabet, with no data: prefix", fault.err)
	}
}

// A base64Fault is bad data, and the steps to it, innermost first.
type base64Fault struct {
	err   error
	steps []string
}

// binaryFields lists, for each struct type met, the fields that can lead to
// binary data. They are few, so a walk leaves out most of a value.
type binaryFields map[reflect.Type][]int

func (b binaryFields) of(t reflect.Type) []int {
	fields, known := b[t]
	if !known {
		b[t] = []int{-1} // a type that holds itself is taken to lead somewhere
		for i := range t.NumField() {
			if b.leadsToData(t.Field(i).Type) {
				fields = append(fields, i)
			}
		}
		b[t] = fields
	}
	return fields
}

func (b binaryFields) leadsToData(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return b.leadsToData(t.Elem())
	case reflect.Struct:
		return len(b.of(t)) > 0
	}
	return t.Kind() == reflect.Interface || t == reflect.TypeFor[codec.Base64]()
}

func (b binaryFields) badBase64(v reflect.Value) (faults []base64Fault) {
	descend := func(child reflect.Value, step func() string) {
		for _, fault := range b.badBase64(child) {
			faults = append(faults, base64Fault{fault.err, append(fault.steps, step())})
		}
	}
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[codec.Base64]() {
			if _, err := codec.Base64(v.String()).Decode(); err != nil {
				return []base64Fault{{err: err}}
			}
		}
	case reflect.Pointer, reflect.Interface:
		return b.badBase64(v.Elem())
	case reflect.Struct:
		for _, i := range b.of(v.Type()) {
			descend(v.Field(i), func() string {
				name, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
				return name
			})
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			descend(v.Index(i), func() string { return strconv.Itoa(i) })
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			descend(entries.Value(), entries.Key().String)
		}
	}
	return faults
}

// pointerIn joins the steps that the text has. The others exist only in Go: the
// index of a lone item that was written bare, or the box around a union.
func pointerIn(text []byte, steps []string) (pointer string) {
	for _, name := range steps {
		if child := rawjson.Child(text, name); child != nil {
			text, pointer = child, pointer+jsonptr.Step(name)
		}
	}
	return pointer
}
