package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/contract/internal/subset"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// walkStepCost is what a step of the walk costs in those of a [subset.Budget].
const walkStepCost = 5

// An annotationWalk goes through the places of a value in two schemas at once, for
// the changes that no validator sees. It follows the value and not the schemas'
// layout, so a definition may move or be renamed.
type annotationWalk struct {
	*entryPair
	before, after       schema
	steps, allowedSteps int
	visited             map[string]bool
	reported            map[string]bool
	removed             map[string]int // the change for each argument that is gone
}

// A use is a subschema that describes some place in a value.
type use struct {
	*jsonschema.Schema
	variant variant
}

// A variant tells the union arm through which a subschema was reached from the other arms.
type variant struct {
	tags     string // its members that have just one value
	required string // or else those that it requires
}

var noVariant variant

type place struct {
	old, new      []use
	path          string // in the value, with * for any item or key
	isNowRequired bool
}

// compareAnnotations returns the index of the change for each argument that is gone, by its pointer.
func (e *entryPair) compareAnnotations(before, after schema) (removed map[string]int) {
	w := &annotationWalk{entryPair: e, before: before, after: after, visited: map[string]bool{}, reported: map[string]bool{}, removed: map[string]int{}}
	queue := []place{{old: []use{{Schema: before.Root}}, new: []use{{Schema: after.Root}}}}
	w.allowedSteps = e.budget.Steps(before.Schema, after.Schema)
	for ; len(queue) > 0; queue = queue[1:] {
		queue = append(queue, w.visit(queue[0])...)
		if w.isOutOfSteps() {
			e.report(Undecided, RuleSchemaChanged, "/"+e.side.member(), "its defaults are not all compared: %s", subset.OutOfSteps(w.allowedSteps))
			break
		}
	}
	e.budget.Spend(before.Schema, after.Schema, w.steps*walkStepCost)
	return w.removed
}

func (w *annotationWalk) isOutOfSteps() bool { return w.steps*walkStepCost > w.allowedSteps }

func (w *annotationWalk) visit(p place) (below []place) {
	p.old, p.new = w.expand(p.old), w.expand(p.new)
	w.compareDefaults(p)
	w.compareHeaders(p)
	w.compareFormats(p)
	w.compareEncodings(p)
	w.compareNullable(p)
	w.compareText(p, RuleDescriptionChanged, "description")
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
			required[jsonptr.Step(name)] = required[jsonptr.Step(name)] || u.variant == noVariant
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
		arms := slices.Concat(u.AnyOf, u.OneOf)
		for i, v := range w.variants(arms) {
			uses = append(uses, use{arms[i], cmp.Or(v, u.variant)})
		}
	}
	return all
}

// variants returns the variant of each arm of a union.
func (w *annotationWalk) variants(arms []*jsonschema.Schema) []variant {
	variants, objects := make([]variant, len(arms)), 0
	for i, arm := range arms {
		arm = cmp.Or(arm.Ref, arm)
		w.steps += len(arm.Properties) + len(arm.Required)
		tags := map[string]any{}
		for name, s := range arm.Properties {
			if s.Const != nil {
				tags[name] = *s.Const
			} else if s.Enum != nil && len(s.Enum.Values) == 1 {
				tags[name] = s.Enum.Values[0]
			}
		}
		if len(tags) > 0 {
			variants[i].tags = jsonvalue.Key(tags)
		} else if len(arm.Properties) > 0 {
			variants[i].required = fmt.Sprintf("%q", slices.Sorted(slices.Values(arm.Required)))
		}
		objects += min(len(arm.Properties), 1)
	}
	if objects == 1 { // such as an object or null, where there is nothing to tell apart
		for i := range variants {
			variants[i].required = ""
		}
	}
	return variants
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
		prefix, rest := toolschema.Items(u.Schema)
		for i, s := range prefix {
			add(strconv.Itoa(i), s)
		}
		add("*", rest)
		add("*", u.AdditionalProperties)
	}
	return parts
}

func (p place) name() string { return cmp.Or(p.path, "the whole value") }
