package mcptypes

import (
	"iter"

	"github.com/mcpwire/mcpwire/codec/genrt"
)

const formFields = "properties"

// SetOrder sets the order in which the form's fields are written, and so in
// which most clients show them. Fields that it does not name follow, sorted by
// name, and a name without a field is passed over. A form that was decoded has
// the order in which it came.
func (v *RequestedSchema) SetOrder(names ...string) { genrt.SetOrder(&v.Extra, formFields, names) }

// Fields yields Properties in the form's order. See [RequestedSchema.SetOrder].
func (v *RequestedSchema) Fields() iter.Seq2[string, PrimitiveSchemaDefinition] {
	return func(yield func(string, PrimitiveSchemaDefinition) bool) {
		if v == nil {
			return
		}
		for _, name := range genrt.Keys(v.Properties, v.Extra, formFields) {
			if !yield(name, v.Properties[name]) {
				return
			}
		}
	}
}
