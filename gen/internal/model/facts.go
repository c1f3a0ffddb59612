package model

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// facts answers questions from the type facts, and remembers which it used: a
// fact that matches nothing is stale or misspelt.
type facts struct {
	all   *load.Facts
	types load.TypeFacts
	namer Namer
	used  map[factKey]bool
}

type factKey struct{ section, key string }

func newFacts(all *load.Facts) *facts {
	return &facts{all: all, types: all.Types, namer: Namer{all.Types.Initialisms}, used: map[factKey]bool{}}
}

func (f *facts) pos(path ...string) load.Pos { return f.all.At(append([]string{"types"}, path...)...) }

// match returns the longest of the patterns that fits text.
func (f *facts) match(section string, patterns []string, text string) (best string, ok bool) {
	for _, pattern := range patterns {
		if matchesPattern(pattern, text) && (!ok || len(pattern) > len(best)) {
			best, ok = pattern, true
		}
	}
	if ok {
		f.used[factKey{section, best}] = true
	}
	return best, ok
}

func matchesPattern(pattern, text string) bool {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text
	}
	rest, ok := strings.CutPrefix(text, prefix)
	return ok && text != "" && strings.HasSuffix(rest, suffix)
}

func (f *facts) lists(section string, patterns []string, text string) bool {
	_, ok := f.match(section, patterns, text)
	return ok
}

func lookup[T any](f *facts, section string, m map[string]T, key string) (T, bool) {
	value, ok := m[key]
	if ok {
		f.used[factKey{section, key}] = true
	}
	return value, ok
}

func (f *facts) frame(name string) bool    { return f.lists("frames", f.types.Frames, name) }
func (f *facts) hidden(name string) bool   { return f.lists("hidden", f.types.Hidden, name) }
func (f *facts) document(name string) bool { return f.lists("documents", f.types.Documents, name) }
func (f *facts) id(name string) bool       { return f.lists("ids", f.types.IDs, name) }
func (f *facts) raw(at string) bool        { return f.lists("raw", f.types.Raw, at) }
func (f *facts) subschema(at string) bool  { return f.lists("subschemas", f.types.Subschemas, at) }
func (f *facts) essential(at string) bool  { return f.lists("essential", f.types.Essential, at) }
func (f *facts) forgiven(at string) bool   { return f.lists("forgiven", f.types.Forgiven, at) }

func (f *facts) plain(at string) bool   { return f.lists("plain", f.types.Plain, at) }
func (f *facts) changed(at string) bool { return f.lists("changed", f.types.Changed, at) }

func (f *facts) name(at string) (string, bool) { return lookup(f, "names", f.types.Names, at) }

func (f *facts) nameByPattern(at string) (string, bool) {
	pattern, ok := f.match("names", jsonvalue.Names(f.types.Names), at)
	return f.types.Names[pattern], ok
}

// rename looks for "Name@revision", and then for "Name".
func (f *facts) rename(definition, revision string) string {
	for _, key := range []string{definition + "@" + revision, definition} {
		if name, ok := lookup(f, "renames", f.types.Renames, key); ok {
			return name
		}
	}
	return definition
}

// isRenameOnly reports whether a type's name is ours and no definition's.
func (f *facts) isRenameOnly(name string) bool {
	return f.hidden(name) && slices.Contains(slices.Collect(maps.Values(f.types.Renames)), name)
}

func (f *facts) field(at, member string) string {
	if name, ok := lookup(f, "fields", f.types.Fields, at); ok {
		return name
	}
	return exportedName(f.namer.Field(member), structNames, "Field")
}

// constant names a value of an enum, or the field for one that may replace a list.
func (f *facts) constant(enum *Type, value string) string {
	if enum.Kind == ListOrConst {
		return exportedName(f.field(enum.Name+"."+value, value), []string{ItemsField}, "Field")
	}
	if name, ok := lookup(f, "fields", f.types.Fields, enum.Name+"."+value); ok {
		return name
	}
	if value == "" {
		return enum.GoName + "Empty"
	}
	return enum.GoName + f.namer.Words(value)
}

func (f *facts) defaultOf(at string) string {
	pattern, ok := f.match("defaults", jsonvalue.Names(f.types.Defaults), at)
	var text bytes.Buffer
	if !ok || json.Compact(&text, f.types.Defaults[pattern]) != nil {
		return ""
	}
	return text.String()
}

func (f *facts) union(name string) load.UnionFacts {
	u, _ := lookup(f, "unions", f.types.Unions, name)
	return u
}

func (f *facts) deprecation(at string) *Deprecation {
	if d, ok := lookup(f, "deprecated", f.types.Deprecated, at); ok {
		return &Deprecation{d.Since, d.Advice}
	}
	return nil
}

func (f *facts) bases(exists func(string) bool) (names []string) {
	for _, name := range f.types.Bases {
		if exists(name) {
			f.used[factKey{"bases", name}] = true
			names = append(names, name)
		}
	}
	return names
}

// stale calls report for each fact that was never used.
func (f *facts) stale(report func(pos load.Pos, section, key string)) {
	t := f.types
	lists := map[string][]string{
		"frames": t.Frames, "hidden": t.Hidden, "ids": t.IDs, "raw": t.Raw, "subschemas": t.Subschemas,
		"essential": t.Essential, "forgiven": t.Forgiven, "bases": t.Bases, "plain": t.Plain, "changed": t.Changed, "documents": t.Documents,
	}
	sections := map[string][]string{
		"renames": jsonvalue.Names(t.Renames), "names": jsonvalue.Names(t.Names), "fields": jsonvalue.Names(t.Fields),
		"defaults": jsonvalue.Names(t.Defaults), "unions": jsonvalue.Names(t.Unions), "deprecated": jsonvalue.Names(t.Deprecated),
	}
	maps.Copy(sections, lists)
	for _, section := range jsonvalue.Names(sections) {
		for i, key := range sections[section] {
			step := key
			if lists[section] != nil {
				step = strconv.Itoa(i)
			}
			if !f.used[factKey{section, key}] {
				report(f.pos(section, step), section, key)
			}
		}
	}
}
