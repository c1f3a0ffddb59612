package structs

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

// A Param is a value that travels as text: a prompt's argument or a template's variable.
type Param struct {
	Name           string
	List, Optional bool
}

// A Binder moves the text of params to and from a struct or a map[string]string.
// Text comes as a list for each param, with one item unless the param is a list.
type Binder struct {
	noun   string
	params []Param
	fields map[string]*Field // nil for a map
}

// NewBinder fails unless t has a suitable field for each param, and no other.
// The noun is what errors call a param.
func NewBinder(t reflect.Type, noun string, params []Param) (*Binder, error) {
	b := &Binder{noun: noun, params: params}
	if t == reflect.TypeFor[map[string]string]() && !slices.ContainsFunc(params, func(p Param) bool { return p.List }) {
		return b, nil
	}
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s cannot hold the %ss: want a struct, or map[string]string if none is a list", t, noun)
	}
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	spare := Fields(t)
	b.fields = Pair(spare, names)
	var faults []error
	for _, p := range params {
		switch f := b.fields[p.Name]; {
		case f == nil:
			faults = append(faults, fmt.Errorf("%s has no field for the %s %q", t, noun, p.Name))
		case f.BehindPointer || !f.IsExported():
			faults = append(faults, fmt.Errorf("the field %s of %s cannot be set: embed its struct with no pointer and no tag", f.Name, t))
		case p.List && (f.Type.Kind() != reflect.Slice || !readsText(f.Type.Elem())):
			faults = append(faults, fmt.Errorf("the field %s of %s must be a slice of strings, booleans or numbers, for the %s %q is a list", f.Name, t, noun, p.Name))
		case !p.List && !readsText(f.Type):
			faults = append(faults, fmt.Errorf("the field %s of %s cannot be read from text: want a string, a boolean, a number or an encoding.TextUnmarshaler", f.Name, t))
		}
		spare = slices.DeleteFunc(spare, func(f *Field) bool { return f == b.fields[p.Name] })
	}
	for _, f := range spare {
		faults = append(faults, fmt.Errorf("no %s would fill the field %s of %s", noun, f.Name, t))
	}
	return b, errors.Join(faults...)
}

func readsText(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) ||
		t.Kind() == reflect.String || t.Kind() <= reflect.Float64
}

// Decode fills in the value that pointer points to.
func (b *Binder) Decode(texts map[string][]string, pointer any) error {
	if b.fields == nil {
		all := make(map[string]string, len(texts))
		for name, items := range texts {
			all[name] = items[0]
		}
		*pointer.(*map[string]string) = all
		return nil
	}
	for _, p := range b.params {
		items, field := texts[p.Name], reflect.ValueOf(pointer).Elem().FieldByIndex(b.fields[p.Name].Index)
		for _, text := range items {
			into := field
			if p.List {
				field.Set(reflect.Append(field, reflect.Zero(field.Type().Elem())))
				into = field.Index(field.Len() - 1)
			}
			err := parse(text, into)
			if err != nil && text == "" && p.Optional && !p.List { // as hosts send a blank that was left empty
				field.SetZero()
			} else if err != nil {
				return fmt.Errorf("the %s %q cannot be %s: %w", b.noun, p.Name, peertext.Quote(text), err)
			}
		}
	}
	return nil
}

func parse(text string, into reflect.Value) error {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if custom, ok := reflect.TypeAssert[encoding.TextUnmarshaler](into.Addr()); ok {
		return custom.UnmarshalText([]byte(text))
	}
	switch {
	case into.Kind() == reflect.String:
		into.SetString(text)
	case into.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("want true or false")
		}
		into.SetBool(b)
	case into.CanInt():
		n, err := strconv.ParseInt(text, 10, into.Type().Bits())
		if err != nil {
			return fmt.Errorf("want an integer of at most %d bits", into.Type().Bits())
		}
		into.SetInt(n)
	case into.CanUint():
		n, err := strconv.ParseUint(text, 10, into.Type().Bits())
		if err != nil {
			return fmt.Errorf("want an unsigned integer of at most %d bits", into.Type().Bits())
		}
		into.SetUint(n)
	default:
		n, err := strconv.ParseFloat(text, into.Type().Bits())
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return errors.New("want a number")
		}
		into.SetFloat(n)
	}
	return nil
}

// Encode undoes Decode. It leaves out a nil pointer, and an optional param's zero value.
func (b *Binder) Encode(pointer any) (map[string][]string, error) {
	texts := map[string][]string{}
	if b.fields == nil {
		for name, text := range *pointer.(*map[string]string) {
			if !slices.ContainsFunc(b.params, func(p Param) bool { return p.Name == name }) {
				return nil, fmt.Errorf("there is no %s %q", b.noun, name)
			}
			texts[name] = []string{text}
		}
		return texts, nil
	}
	for _, p := range b.params {
		field := reflect.ValueOf(pointer).Elem().FieldByIndex(b.fields[p.Name].Index)
		var items []reflect.Value
		if p.List {
			for _, item := range field.Seq2() {
				items = append(items, item)
			}
		} else if !p.Optional || !field.IsZero() {
			items = append(items, field)
		}
		for _, item := range items {
			if item = reflect.Indirect(item); !item.IsValid() {
				continue
			}
			text, err := format(item)
			if err != nil {
				return nil, fmt.Errorf("the %s %q: %w", b.noun, p.Name, err)
			}
			texts[p.Name] = append(texts[p.Name], text)
		}
	}
	return texts, nil
}

func format(v reflect.Value) (string, error) {
	if custom, ok := reflect.TypeAssert[encoding.TextMarshaler](v.Addr()); ok {
		text, err := custom.MarshalText()
		return string(text), err
	}
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), nil
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), nil
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), nil
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()), nil
	}
	return "", fmt.Errorf("%s is not an encoding.TextMarshaler", v.Type())
}
