package tools

// A holder says how a field or element holds its value.
type holder int

const (
	direct    holder = iota // T, where nil is null if T is nullable
	byPointer               // *T
	threeWay                // toolset.Nullable[T]: absent, null or a value
)

// holder returns how a value that is always there is held.
func (t *goType) holder() holder {
	if t.nullable && !t.hasNil() {
		return byPointer
	}
	return direct
}

func (m *member) holder() holder {
	switch t := m.value; {
	case !m.required && t.nullable && !m.nullIsAbsent:
		return threeWay
	case !m.required && !t.hasNil(), t.cyclic:
		return byPointer
	}
	return m.value.holder()
}

func (a *arm) holder() holder {
	if a.value.hasNil() {
		return direct
	}
	return byPointer
}

// inner returns how a Nullable, or a getter's result, holds the value.
func (t *goType) inner() holder {
	if t.hasFields() {
		return byPointer
	}
	return direct
}
