package genrt

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
)

// Extra holds an object's unknown members, in order. The zero Extra is empty.
// It is a value: changing a copy never changes the original.
type Extra struct {
	_ [0]func() // == would compare pointers, so forbid it

	// One word in the struct, since most objects have no unknown members.
	// Only a decoder that is still filling it changes what this points to.
	p *extra
}

type extra struct {
	members []member
	digits  []member // numbers that their float64 fields hold only roughly
	orders  []order  // of the maps whose keys are not to be sorted
}

type member struct {
	name  string
	value json.RawMessage
}

func (x Extra) members() []member {
	if x.p == nil {
		return nil
	}
	return x.p.members
}

func (x Extra) index(name string) int { return indexOf(x.members(), name) }

func indexOf(members []member, name string) int {
	return slices.IndexFunc(members, func(m member) bool { return m.name == name })
}

// Len returns the number of members.
func (x Extra) Len() int { return len(x.members()) }

// Get returns a member's JSON, or nil if there is no such member.
func (x Extra) Get(name string) json.RawMessage {
	if i := x.index(name); i >= 0 {
		return x.p.members[i].value
	}
	return nil
}

// All yields the members in order.
func (x Extra) All() iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		for _, m := range x.members() {
			if !yield(m.name, m.value) {
				return
			}
		}
	}
}

// Equal reports whether both have the same members, byte for byte and in order.
func (x Extra) Equal(other Extra) bool {
	return slices.EqualFunc(x.members(), other.members(), func(a, b member) bool {
		return a.name == b.name && bytes.Equal(a.value, b.value)
	})
}

// Set replaces a member, or adds it at the end. The value is checked when it is encoded.
func (x *Extra) Set(name string, value json.RawMessage) {
	x.copyOnWrite()
	if i := x.index(name); i >= 0 {
		x.p.members[i].value = value
		return
	}
	x.add(name, value)
}

// Delete removes a member, if it is there.
func (x *Extra) Delete(name string) {
	if i := x.index(name); i >= 0 {
		x.copyOnWrite()
		x.p.members = slices.Delete(x.p.members, i, i+1)
	}
}

func (x *Extra) copyOnWrite() {
	if x.p != nil {
		x.p = &extra{members: slices.Clone(x.p.members), digits: x.p.digits, orders: x.p.orders}
	}
}

func (x *Extra) storage() *extra {
	if x.p == nil {
		x.p = new(extra)
	}
	return x.p
}

func (x *Extra) add(name string, value json.RawMessage) {
	p := x.storage()
	p.members = extend(p.members)
	p.members[len(p.members)-1] = member{name, value}
}

func (x *Extra) keepDigits(name string, text []byte) {
	p := x.storage()
	p.digits = append(p.digits, member{name, text})
}

func (x *Extra) digits(name string) []byte {
	if x.p != nil {
		if i := indexOf(x.p.digits, name); i >= 0 {
			return x.p.digits[i].value
		}
	}
	return nil
}
