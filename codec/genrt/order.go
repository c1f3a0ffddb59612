package genrt

import "slices"

// An order is the sequence of the keys of one map member, which a Go map forgets.
type order struct {
	member string
	keys   []string // no key twice
}

func (x Extra) order(member string) []string {
	if x.p != nil {
		for _, o := range x.p.orders {
			if o.member == member {
				return o.keys
			}
		}
	}
	return nil
}

// OrderedMap is Map for a member of x's struct. It notes the order of the keys
// in x, unless sorting restores it.
func OrderedMap[T any](d *Decoder, x *Extra, member string, item func(*Decoder) T) map[string]T {
	var keys []string
	m := readMap(d, &keys, item)
	if !d.failed && !slices.IsSorted(keys) {
		p := x.storage()
		p.orders = append(p.orders, order{member, keys})
	}
	return m
}

// WriteOrderedMap is WriteMap in the order of [Keys].
func WriteOrderedMap[T any](e *Encoder, m map[string]T, x *Extra, member string, item func(*Encoder, T)) {
	writeMap(e, m, x.order(member), item)
}

// SetOrder notes in x the order of a map member's keys.
func SetOrder(x *Extra, member string, keys []string) {
	seen := make(map[string]bool, len(keys))
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) (repeated bool) {
		repeated, seen[key] = seen[key], true
		return repeated
	})
	x.copyOnWrite()
	p := x.storage()
	others := slices.DeleteFunc(slices.Clone(p.orders), func(o order) bool { return o.member == member })
	p.orders = append(others, order{member, keys})
}

// Keys returns the keys of a map member: those that x has an order for, and
// then the rest, sorted.
func Keys[T any](m map[string]T, x Extra, member string) []string {
	return appendKeys(nil, m, x.order(member))
}

func appendKeys[T any](keys []string, m map[string]T, first []string) []string {
	base := len(keys)
	for _, key := range first {
		if _, ok := m[key]; ok {
			keys = append(keys, key)
		}
	}
	rest := len(keys)
	if rest-base == len(m) {
		return keys
	}
	placed := slices.Clone(keys[base:])
	slices.Sort(placed)
	for key := range m {
		if _, found := slices.BinarySearch(placed, key); !found {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys[rest:])
	return keys
}
