package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// maxWalkSteps bounds the walk of one pair of schemas.
const maxWalkSteps = 200_000

// An annotationWalk goes through the places of a value in two schemas at once, for
// the changes that no validator sees. It follows the value and not the schemas'
// layout, so a definition may move or be renamed.
type annotationWalk struct {
	*entryPair
	before, after schema
	steps         int
	visited       map[string]bool
	reported      map[string]bool
	removed       map[string]int // the change for each argument that is gone
}

// A use is a subschema that describes some place in a value.
type use struct {
	*jsonschema.Schema
	variant string // the tags of the union arms through which it was reached
}

type place struct {
	old, new      []use
	path          string // in the value, with * for any item or key
	isNowRequired bool
}

// compareAnnotations returns the index of the change for each argument that is gone, by its pointer.
func (e *entryPair) compareAnnotations(before, after schema) (removed map[string]int) {
	w := &annotationWalk{entryPair: e, before: before, after: after, visited: map[string]bool{}, reported: map[string]bool{}, removed: map[string]int{}}
	queue := []place{{old: []use{{Schema: before.Root}}, new: []use{{Schema: after.Root}}}}
	for ; len(queue) > 0; queue = queue[1:] {
		if w.steps > maxWalkSteps {
			e.report(Undecided, RuleSchemaChanged, "/"+e.side.member(), "comparing its defaults needs more than %d steps", maxWalkSteps)
			break
		}
		queue = append(queue, w.visit(queue[0])...)
	}
	return w.removed
}

func (w *annotationWalk) visit(p place) (below []place) {
	p.old, p.new = w.expand(p.old), w.expand(p.new)
	w.compareDefaults(p)
	w.compareHeaders(p)
	w.compareProse(p)
	var key strings.Builder
	for _, u := range slices.Concat(p.old, []use{{}}, p.new) {
		fmt.Fprintf(&key, "%p ", u.Schema)
	}
	if w.visited[key.String()] {
		return nil
	}
	w.visited[key.String()] = true
	oldParts, newParts, required := w.parts(p.old), w.parts(p.new), map[string]bool{}
	for _, u := range p.new {
		for _, name := range u.Required {
			required[jsonptr.Step(name)] = required[jsonptr.Step(name)] || u.variant == ""
		}
	}
	for _, step := range jsonvalue.Names(oldParts) {
		name, isMember := strings.CutPrefix(step, "/")
		path := peertext.Shorten(p.path+"/"+name, 200)
		if newParts[step] != nil {
			below = append(below, place{oldParts[step], newParts[step], path, required[step]})
		} else if isMember {
			w.reportRemoved(p, oldParts[step][0], jsonptr.Split(step)[0], path)
		}
	}
	return below
}

// expand adds the subschemas that describe the same place as the given ones.
func (w *annotationWalk) expand(uses []use) (all []use) {
	seen := map[*jsonschema.Schema]bool{}
	for ; len(uses) > 0; uses = uses[1:] {
		u := uses[0]
		w.steps++
		if u.Schema == nil || seen[u.Schema] {
			continue
		}
		seen[u.Schema], all = true, append(all, u)
		for _, s := range append([]*jsonschema.Schema{u.Ref, u.Then, u.Else}, u.AllOf...) {
			if s != nil {
				uses = append(uses, use{s, u.variant})
			}
		}
		for _, name := range jsonvalue.Names(u.DependentSchemas) {
			uses = append(uses, use{u.DependentSchemas[name], u.variant})
		}
		for _, arm := range slices.Concat(u.AnyOf, u.OneOf) {
			uses = append(uses, use{arm, cmp.Or(w.tags(arm), u.variant)})
		}
	}
	return all
}

// tags describes the members of a union's arm that have just one value.
func (w *annotationWalk) tags(arm *jsonschema.Schema) string {
	if arm.Ref != nil {
		arm = arm.Ref
	}
	w.steps += len(arm.Properties)
	tags := map[string]any{}
	for name, s := range arm.Properties {
		if s.Const != nil {
			tags[name] = *s.Const
		} else if s.Enum != nil && len(s.Enum.Values) == 1 {
			tags[name] = s.Enum.Values[0]
		}
	}
	if len(tags) == 0 {
		return ""
	}
	return jsonvalue.Key(tags)
}

// parts returns the subschemas for a value's parts: by "/name" for a member,
// by index for an item of a tuple, and by "*" for other items and members.
func (w *annotationWalk) parts(uses []use) map[string][]use {
	parts := map[string][]use{}
	for _, u := range uses {
		add := func(step string, value any) {
			if s, _ := value.(*jsonschema.Schema); s != nil && (s.Bool == nil || *s.Bool) {
				w.steps++
				parts[step] = append(parts[step], use{s, u.variant})
			}
		}
		for name, s := range u.Properties {
			add(jsonptr.Step(name), s)
		}
		tuple, _ := u.Items.([]*jsonschema.Schema)
		for i, s := range slices.Concat(tuple, u.PrefixItems) {
			add(strconv.Itoa(i), s)
		}
		for _, rest := range []any{u.Items, u.Items2020, u.AdditionalItems, u.AdditionalProperties} {
			add("*", rest)
		}
	}
	return parts
}

// An annotation is a keyword's value in one use.
type annotation struct {
	jsonfile.Value
	variant, key string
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
	if w.side == Input && parent.path == "" {
		count := len(w.changes)
		w.reportOnce(Breaking, RuleArgumentRemoved, w.old, w.before.find(old), "the argument %s is gone", peertext.Quote(name))
		if len(w.changes) > count {
			w.removed[jsonptr.Step(name)] = count
		}
	} else {
		w.reportOnce(Safe, RuleMemberRemoved, w.old, w.before.find(old), "%s is no longer declared", path)
	}
}

func (w *annotationWalk) compareDefaults(p place) {
	old, new := w.annotations(w.before, p.old, "default"), w.annotations(w.after, p.new, "default")
	// Pydantic gives a default of null to say only that a member is optional.
	if len(old) == 0 && len(new) > 0 && new[0].Kind() != jsonfile.Null {
		w.reportOnce(Safe, RuleDefaultChanged, w.new, new[0].Value, "%s now states its default, %s", p.name(), brief(new[0].Value))
	}
	for _, was := range old {
		w.steps += len(new) + len(p.new)
		// If the arm of the union is still there, only its own default counts.
		rivals := new
		if slices.ContainsFunc(p.new, func(u use) bool { return u.variant == was.variant }) {
			rivals = slices.DeleteFunc(slices.Clone(new), func(is annotation) bool { return is.variant != was.variant && is.variant != "" && was.variant != "" })
		} else if was.variant != "" && !slices.ContainsFunc(p.new, func(u use) bool { return u.variant == "" }) {
			continue // the arm is gone, or has lost the member
		}
		switch {
		case slices.ContainsFunc(rivals, func(is annotation) bool { return is.key == was.key }), p.isNowRequired:
		case len(rivals) == 0 && was.Kind() == jsonfile.Null:
		case len(rivals) == 0:
			w.reportOnce(Breaking, RuleDefaultChanged, w.old, was.Value, "%s no longer has the default %s", p.name(), brief(was.Value))
		default:
			w.reportOnce(Breaking, RuleDefaultChanged, w.new, rivals[0].Value, "the default of %s was %s, and is now %s", p.name(), brief(was.Value), brief(rivals[0].Value))
		}
	}
}

func (w *annotationWalk) compareHeaders(p place) {
	const keyword = "x-mcp-header"
	old, new := w.annotations(w.before, p.old, keyword), w.annotations(w.after, p.new, keyword)
	switch {
	case w.side == Output, len(old)+len(new) == 0:
	case len(old) == 0:
		w.reportOnce(Breaking, RuleHeaderChanged, w.new, new[0].Value, "%s must now be sent in the header %s too", p.name(), brief(new[0].Value))
	case len(new) == 0:
		w.reportOnce(Breaking, RuleHeaderChanged, w.old, old[0].Value, "%s is no longer sent in the header %s", p.name(), brief(old[0].Value))
	case !strings.EqualFold(old[0].key, new[0].key):
		w.reportOnce(Breaking, RuleHeaderChanged, w.new, new[0].Value, "the header of %s was %s, and is now %s", p.name(), brief(old[0].Value), brief(new[0].Value))
	}
}

func (w *annotationWalk) compareProse(p place) {
	for _, keyword := range []string{"description", "format"} {
		old, new := w.annotations(w.before, p.old, keyword), w.annotations(w.after, p.new, keyword)
		had := map[string]bool{}
		for _, was := range old {
			had[was.key] = true
		}
		if i := slices.IndexFunc(new, func(is annotation) bool { return !had[is.key] }); i >= 0 {
			w.reportOnce(Safe, RuleDescriptionChanged, w.new, new[i].Value, "%s has another %s", p.name(), keyword)
		} else if len(new) == 0 && len(old) > 0 {
			w.reportOnce(Safe, RuleDescriptionChanged, w.old, old[0].Value, "%s has lost its %s", p.name(), keyword)
		}
	}
}

func (p place) name() string { return cmp.Or(p.path, "the whole value") }

func brief(value jsonfile.Value) string { return peertext.Shorten(string(compact(value)), 80) }
