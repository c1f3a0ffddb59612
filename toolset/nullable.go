package toolset

// A Nullable is a member that may be absent, be null or have a value, as where
// null clears a field that absence leaves alone. The zero Nullable is absent.
// In a struct written by hand, tag it omitzero.
type Nullable[T any] struct {
	value   T
	present bool
	null    bool
}

// Some returns a Nullable that has the value.
func Some[T any](value T) Nullable[T] { return Nullable[T]{value: value, present: true} }

// Null returns a Nullable that is null.
func Null[T any]() Nullable[T] { return Nullable[T]{present: true, null: true} }

// IsZero reports whether the member is absent.
func (n Nullable[T]) IsZero() bool { return !n.present }

// IsNull reports whether the member is there and null.
func (n Nullable[T]) IsNull() bool { return n.null }

// Value returns the value, or T's zero value if there is none.
func (n Nullable[T]) Value() T { return n.value }

// Get returns the value, and reports whether there is one.
func (n Nullable[T]) Get() (T, bool) { return n.value, n.present && !n.null }

// MarshalJSON writes the value, or null if there is none.
func (n Nullable[T]) MarshalJSON() ([]byte, error) {
	if !n.present || n.null {
		return []byte("null"), nil
	}
	return encode(&n.value)
}

// UnmarshalJSON reads null or a value.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	*n = Nullable[T]{present: true, null: string(data) == "null"}
	if n.null {
		return nil
	}
	return decode(data, &n.value)
}
