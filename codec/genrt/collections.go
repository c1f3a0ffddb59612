package genrt

import (
	"slices"
	"strconv"
)

// Pointer is a pointer to a generated type.
type Pointer[T any] interface {
	*T
	Value
}

// New reads a value into a new T.
func New[T any, P Pointer[T]](d *Decoder) *T {
	v := new(T)
	P(v).DecodeWire(d)
	return v
}

// Read reads a T.
func Read[T any, P Pointer[T]](d *Decoder) T { return *New[T, P](d) }

// An Array is the state of a loop over an array's items.
type Array struct {
	start, count int
	started      bool
}

// Array starts to read an array.
func (d *Decoder) Array() Array {
	start := d.pos
	d.open('[', "an array")
	return Array{start: start}
}

// Item moves to the next item, and reports whether there is one.
func (d *Decoder) Item(a *Array) bool {
	if !d.more(&a.started, ']') {
		d.last = lastValue{a.start, float64(a.count)}
		return false
	}
	a.count++
	return true
}

// extend adds a zero item. It doubles, where append would slow to a quarter.
func extend[T any](list []T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, max(2*len(list), 1)), list...)
	}
	return list[:len(list)+1]
}

// Slice reads an array. The slice is never nil.
func Slice[T any](d *Decoder, item func(*Decoder) T) []T {
	list, a := []T{}, d.Array()
	for d.Item(&a) {
		list = extend(list)
		list[len(list)-1] = item(d)
	}
	return list
}

// Values is Slice for generated types, which it reads in place.
func Values[T any, P Pointer[T]](d *Decoder) []T {
	list, a := []T{}, d.Array()
	for d.Item(&a) {
		list = extend(list)
		P(&list[len(list)-1]).DecodeWire(d)
	}
	return list
}

// OneOrMany reads one item or, where the revision allows many, an array.
func OneOrMany[T any](d *Decoder, many bool, item func(*Decoder) T) []T {
	if d.Peek() == '[' && (many || d.allowOtherRevision(d.pos)) {
		return Slice(d, item)
	}
	return []T{item(d)}
}

// Map reads an object whose members have one type. The map is never nil.
func Map[T any](d *Decoder, item func(*Decoder) T) map[string]T { return readMap(d, nil, item) }

// readMap also lists the keys, if it is given a list.
func readMap[T any](d *Decoder, keys *[]string, item func(*Decoder) T) map[string]T {
	m, o := map[string]T{}, d.Object()
	for d.Next(&o) {
		key := d.copyString(o.Key)
		if _, repeated := m[key]; repeated {
			d.duplicate()
		}
		m[key] = item(d)
		if keys != nil {
			*keys = append(*keys, key)
		}
	}
	return m
}

// Write writes a T.
func Write[T any, P Pointer[T]](e *Encoder, v T) { P(&v).EncodeWire(e) }

// WriteSlice writes an array.
func WriteSlice[T any](e *Encoder, list []T, item func(*Encoder, T)) {
	if start := len(e.buf); e.open('[') {
		for i, v := range list {
			item(e, v)
			e.growAhead(len(list) - i)
		}
		e.closeList(start, len(list))
	}
}

// WriteValues is WriteSlice for generated types, which it does not copy.
func WriteValues[T any, P Pointer[T]](e *Encoder, list []T) {
	if start := len(e.buf); e.open('[') {
		for i := range list {
			P(&list[i]).EncodeWire(e)
			e.growAhead(len(list) - i)
		}
		e.closeList(start, len(list))
	}
}

// growAhead doubles our own buffer when it is nearly full and many items are
// left. Left to append, a long list would be copied many more times.
func (e *Encoder) growAhead(left int) {
	if left > 16 && e.pooled && cap(e.buf)-len(e.buf) < len(e.buf)/16 {
		e.buf = slices.Grow(e.buf, len(e.buf))
	}
}

func (e *Encoder) closeList(start, count int) {
	e.close(']')
	e.last = lastValue{start, float64(count)}
}

// WriteOneOrMany writes a single item bare, and others as an array where the
// revision allows many.
func WriteOneOrMany[T any](e *Encoder, many bool, list []T, item func(*Encoder, T)) {
	switch {
	case len(list) == 1:
		item(e, list[0])
	case many:
		WriteSlice(e, list, item)
	default:
		e.Fail(Unsupported, "exactly one item, for this revision has no list here", strconv.Itoa(len(list)))
	}
}

// WriteMap writes an object with its members sorted by name.
func WriteMap[T any](e *Encoder, m map[string]T, item func(*Encoder, T)) { writeMap(e, m, nil, item) }

func writeMap[T any](e *Encoder, m map[string]T, first []string, item func(*Encoder, T)) {
	if !e.open('{') {
		return
	}
	// The keys of nested maps stack up in one reused slice.
	base := len(e.keys)
	e.keys = appendKeys(e.keys, m, first)
	for _, key := range e.keys[base:] {
		e.name(key)
		item(e, m[key])
	}
	clear(e.keys[base:])
	e.keys = e.keys[:base]
	e.close('}')
}

// WritePointer writes the T that v points to.
func WritePointer[T any, P Pointer[T]](e *Encoder, v *T) { P(v).EncodeWire(e) }
