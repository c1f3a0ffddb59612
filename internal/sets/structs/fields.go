// Package structs ties the fields of a user's struct to the names in a
// definition: a schema's properties, a prompt's arguments or a template's variables.
package structs

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// A Field is one that encoding/json reads and writes.
type Field struct {
	reflect.StructField        // its Index leads from the outermost struct
	JSONName            string // the tag's name, or else the field's
	Omittable           bool   // it has omitempty or omitzero
	Quoted              bool   // it has the option "string"
	BehindPointer       bool   // it is promoted through an embedded pointer

	tagged bool
}

// Optional reports whether the field's declaration lets it be absent.
func (f *Field) Optional() bool {
	return f.Omittable || f.BehindPointer || f.Type.Kind() == reflect.Pointer
}

// Fields returns a struct's fields in order. Of several with one name it keeps
// the one that encoding/json would: the least deeply embedded, then the tagged.
func Fields(t reflect.Type) (fields []*Field) {
	all := candidates(t, Field{}, nil)
	byName := map[string][]*Field{}
	for _, f := range all {
		byName[f.JSONName] = append(byName[f.JSONName], f)
	}
	for _, f := range all {
		beats := func(rival *Field) bool {
			return rival != f && (len(rival.Index) < len(f.Index) || len(rival.Index) == len(f.Index) && (rival.tagged || !f.tagged))
		}
		if !slices.ContainsFunc(byName[f.JSONName], beats) {
			fields = append(fields, f)
		}
	}
	return fields
}

func candidates(t reflect.Type, outer Field, within []reflect.Type) (all []*Field) {
	if slices.Contains(within, t) {
		return nil
	}
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		options := strings.Split(tag, ",")
		name, options := options[0], options[1:]
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		scalar := inner.Kind() <= reflect.Float64 || inner.Kind() == reflect.String
		field.Index = slices.Concat(outer.Index, field.Index)
		f := Field{
			StructField:   field,
			JSONName:      cmp.Or(name, field.Name),
			Omittable:     slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero"),
			Quoted:        scalar && slices.Contains(options, "string"),
			BehindPointer: outer.BehindPointer,
			tagged:        name != "",
		}
		switch embedded := field.Anonymous && inner.Kind() == reflect.Struct; {
		case tag == "-":
		case embedded && name == "":
			f.BehindPointer = f.BehindPointer || inner != field.Type
			all = append(all, candidates(inner, f, append(within, t))...)
		case embedded || field.IsExported():
			all = append(all, &f)
		}
	}
	return all
}

// Pair returns the field for each of the names that has one. A field that has no
// name's exact spelling takes one that differs only in case, "_" and "-", as DryRun
// does from dryRun and dry_run, provided that neither has another such partner.
func Pair(fields []*Field, names []string) map[string]*Field {
	pairs, spare := map[string]*Field{}, map[string][]*Field{}
	for _, f := range fields {
		if slices.Contains(names, f.JSONName) {
			pairs[f.JSONName] = f
		} else {
			spare[fold(f.JSONName)] = append(spare[fold(f.JSONName)], f)
		}
	}
	unpaired := map[string][]string{}
	for _, name := range names {
		if pairs[name] == nil {
			unpaired[fold(name)] = append(unpaired[fold(name)], name)
		}
	}
	for folded, alike := range unpaired {
		if len(alike) == 1 && len(spare[folded]) == 1 {
			pairs[alike[0]] = spare[folded][0]
		}
	}
	return pairs
}

var separators = strings.NewReplacer("_", "", "-", "")

func fold(name string) string { return strings.ToLower(separators.Replace(name)) }
