package contract

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// An annotation is a keyword's value in one use.
type annotation struct {
	jsonfile.Value
	variant variant
	key     string
}

func (w *annotationWalk) annotations(s schema, uses []use, keyword string) (found []annotation) {
	for _, u := range uses {
		if value := s.find(u).Find(keyword); value.Exists() {
			w.steps += 1 + len(value.Source())/256
			found = append(found, annotation{value, u.variant, jsonvalue.Key(value.Plain())})
		}
	}
	return found
}

func (s schema) find(u use) jsonfile.Value {
	if pointer, inside := toolschema.Pointer(u.Location); inside {
		return s.json.Find(jsonptr.Split(pointer)...)
	}
	return jsonfile.Value{}
}

// reportOnce reports a change at a value of either entry. A definition that is used in many places changes once.
func (w *annotationWalk) reportOnce(verdict Verdict, rule Rule, entry, at jsonfile.Value, format string, args ...any) {
	if !at.Exists() {
		return
	}
	if pointer := pointerWithin(entry, at); !w.reported[string(rule)+pointer] {
		w.reported[string(rule)+pointer] = true
		w.report(verdict, rule, pointer, format, args...)
	}
}

func (w *annotationWalk) reportRemoved(parent place, old use, name, path string) {
	if w.side == SideInput && parent.path == "" {
		count := len(w.changes)
		w.reportOnce(Breaking, RuleArgumentRemoved, w.old, w.before.find(old), "the argument %s is gone", peertext.Quote(name))
		if len(w.changes) > count {
			w.removed[jsonptr.Step(name)] = count
		}
	} else if w.side == SideInput {
		w.reportOnce(Safe, RuleMemberRemoved, w.old, w.before.find(old), "%s is no longer declared: it is still accepted, but may be ignored", path)
	} else {
		w.reportOnce(Safe, RuleMemberRemoved, w.old, w.before.find(old), "%s is no longer declared, and the old schema allows its absence", path)
	}
}

func (w *annotationWalk) compareDefaults(p place) {
	old, new := w.annotations(w.before, p.old, "default"), w.annotations(w.after, p.new, "default")
	// Pydantic gives a default of null to say only that a member is optional.
	if len(old) == 0 && len(new) > 0 && new[0].Kind() != jsonfile.Null {
		w.reportOnce(Safe, RuleDefaultChanged, w.new, new[0].Value, "%s now states its default, %s", p.name(), brief(new[0].Value))
	}
	for _, was := range old {
		w.steps += len(p.old) + len(p.new)
		rivals, hasSuccessor := p.successors(was.variant, old, new)
		switch {
		case !hasSuccessor, hasValue(rivals, was.key), p.isNowRequired:
		case len(rivals) == 0 && was.Kind() == jsonfile.Null:
		case len(rivals) == 0:
			w.reportOnce(Breaking, RuleDefaultChanged, w.old, was.Value, "%s no longer has the default %s", p.name(), brief(was.Value))
		default:
			w.reportOnce(Breaking, RuleDefaultChanged, w.new, rivals[0].Value, "the default of %s was %s, and is now %s", p.name(), brief(was.Value), brief(rivals[0].Value))
		}
	}
}

func hasValue(annotations []annotation, key string) bool {
	return slices.ContainsFunc(annotations, func(a annotation) bool { return a.key == key })
}

// successors returns the new defaults that stand where one of a variant stood. It
// reports false if nothing does, since that arm of the union is gone or has lost the member.
func (p place) successors(was variant, old, new []annotation) (found []annotation, ok bool) {
	has := func(uses []use, v variant) bool {
		return slices.ContainsFunc(uses, func(u use) bool { return u.variant == v })
	}
	among := func(fits func(variant) bool) []annotation {
		return slices.DeleteFunc(slices.Clone(new), func(is annotation) bool { return !fits(is.variant) })
	}
	switch {
	case was == noVariant:
		return new, true
	case has(p.new, was):
		return among(func(v variant) bool { return v == was || v == noVariant }), true
	}
	// The union may have become one of its arms, or an arm may require other members.
	oldVariants := map[variant]bool{}
	for _, u := range p.old {
		oldVariants[u.variant] = true
	}
	mayBeSame := func(v variant) bool { return v == noVariant || v.tags == "" && was.tags == "" && !oldVariants[v] }
	if !slices.ContainsFunc(p.new, func(u use) bool { return mayBeSame(u.variant) }) {
		return nil, false
	}
	if found = among(mayBeSame); len(found) == 0 {
		return nil, len(old) >= len(oldVariants) // or else it may be an arm that had no default
	}
	return found, !hasValue(old, found[0].key)
}

func (w *annotationWalk) compareHeaders(p place) {
	const keyword = "x-mcp-header"
	old, new := w.annotations(w.before, p.old, keyword), w.annotations(w.after, p.new, keyword)
	switch {
	case w.side == SideOutput, len(old)+len(new) == 0:
	case len(old) == 0:
		w.reportOnce(Breaking, RuleHeaderChanged, w.new, new[0].Value, "%s must now be sent in the header %s too", p.name(), brief(new[0].Value))
	case len(new) == 0:
		w.reportOnce(Breaking, RuleHeaderChanged, w.old, old[0].Value, "%s is no longer sent in the header %s", p.name(), brief(old[0].Value))
	case !strings.EqualFold(old[0].key, new[0].key):
		w.reportOnce(Breaking, RuleHeaderChanged, w.new, new[0].Value, "the header of %s was %s, and is now %s", p.name(), brief(old[0].Value), brief(new[0].Value))
	}
}

// compareText lists a change to a keyword that breaks nothing.
func (w *annotationWalk) compareText(p place, rule Rule, keyword string) {
	old, new := w.annotations(w.before, p.old, keyword), w.annotations(w.after, p.new, keyword)
	had := map[string]bool{}
	for _, was := range old {
		had[was.key] = true
	}
	if i := slices.IndexFunc(new, func(is annotation) bool { return !had[is.key] }); i >= 0 {
		w.reportOnce(Safe, rule, w.new, new[i].Value, "%s has another %s", p.name(), keyword)
	} else if len(new) == 0 && len(old) > 0 {
		w.reportOnce(Safe, rule, w.old, old[0].Value, "%s has lost its %s", p.name(), keyword)
	}
}

func brief(value jsonfile.Value) string { return peertext.Shorten(value.Compact(), 80) }
