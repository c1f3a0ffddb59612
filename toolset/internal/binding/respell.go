package binding

import (
	"bytes"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// Respell gives the schema's spelling to each member that has a field's own, as
// one written by encoding/json does, unless its object has the schema's too. It
// reports whether there was any. The result has yet to be validated.
func (b *Binding) Respell(valid []byte) (respelled []byte, changed bool) {
	if !b.renames {
		return nil, false
	}
	respelled = b.respell(make([]byte, 0, len(valid)), bytes.TrimSpace(valid), &changed)
	return respelled, changed
}

func (b *Binding) respell(dst, value []byte, changed *bool) []byte {
	switch {
	case b == nil || b.readsItself:
	case value[0] == '[':
		dst = append(dst, '[')
		for _, item := range rawjson.Items(value) {
			dst = append(b.items.respell(dst, item, changed), ',')
		}
		return closeWith(dst, ']')
	case value[0] == '{':
		dst = append(dst, '{')
		for key, child := range rawjson.Members(value) {
			name, inner := string(key), b.others
			if m := b.byProperty[name]; m != nil {
				inner = m.Binding
			} else if m := b.byField[name]; m != nil && rawjson.Find(value, m.property) == nil {
				name, inner, *changed = m.property, m.Binding, true
			}
			dst = append(inner.respell(appendName(dst, name), child, changed), ',')
		}
		return closeWith(dst, '}')
	}
	return append(dst, value...)
}
