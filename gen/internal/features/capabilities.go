package features

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A Need is a capability that only some params of a method need.
type Need struct {
	Method, Member, Is     string
	Default                bool // Is is what the member's absence means
	Capability, IfDeclared matrix.Capability
	Since                  string // the first revision that has the capability
}

// capabilities finds the flags and the needs, and reports a capability that no fact names.
func (b *builder) capabilities() {
	facts := b.inputs.Facts
	members := map[string]*model.Member{} // by the owner and the path, as facts spell them
	for _, owner := range jsonvalue.Names(facts.Messages.Capabilities) {
		b.addMembers(members, owner, b.named(facts.Messages.Capabilities[owner], "capabilities", owner))
	}
	var used []string
	use := func(pos load.Pos, text string) matrix.Capability {
		if members[text] == nil {
			b.fail(pos, "no revision has the capability %q", text)
		}
		used = append(used, text)
		return split(text)
	}
	for i, text := range facts.Messages.Informative {
		use(facts.At("messages", "informative", strconv.Itoa(i)), text)
	}
	for _, m := range b.Table.Methods {
		for _, c := range m.Cells {
			used = append(used, join(c.Capability))
			for _, r := range c.Results {
				used = append(used, join(r.Capability))
			}
		}
		for i, fact := range facts.Methods[m.Method].Needs {
			pos := facts.At("methods", m.Method, "needs", strconv.Itoa(i))
			need := Need{Method: m.Method, Member: fact.Member, Is: fact.Is, Capability: use(pos, fact.Capability)}
			if fact.IfDeclared != "" {
				need.IfDeclared = use(pos, fact.IfDeclared)
			}
			if member := members[fact.Capability]; member != nil {
				need.Since = b.Types.Revisions[member.Revs.Oldest()]
			}
			b.addNeed(pos, need, m.Params)
		}
	}
	for _, text := range jsonvalue.Names(members) {
		if members[text].Expr.Kind == model.Bool {
			b.Flags = append(b.Flags, split(text))
		}
		if !slices.ContainsFunc(used, func(u string) bool { return strings.HasPrefix(u+".", text+".") }) {
			b.fail(facts.At("methods"), `nothing needs the capability %q of %s: name it in a method's "capability" or "needs", or else in messages.informative`,
				text, b.Types.Revisions[members[text].Revs.Oldest()])
		}
	}
}

func (b *builder) addMembers(members map[string]*model.Member, prefix string, t *model.Type) {
	for _, m := range t.Members {
		members[prefix+"."+m.Name] = m
		if m.Expr.Kind == model.Named {
			b.addMembers(members, prefix+"."+m.Name, b.Types.Type(m.Expr.Name))
		}
	}
}

// addNeed looks for the need's member in the params, or in each of their arms.
func (b *builder) addNeed(pos load.Pos, need Need, params string) {
	structs := []*model.Type{b.Types.Type(params)}
	for _, arm := range structs[0].Arms {
		structs = append(structs, b.Types.Type(arm.Type))
	}
	found := false
	for _, t := range structs {
		if m := t.Member(need.Member); m != nil {
			found, need.Default = true, need.Default || m.Default == strconv.Quote(need.Is)
		}
	}
	if !found {
		b.fail(pos, "%s has no member %q", params, need.Member)
	}
	b.Needs = append(b.Needs, need)
}

func join(c matrix.Capability) string { return string(c.Owner) + "." + c.Path }

func split(text string) matrix.Capability {
	owner, path, _ := strings.Cut(text, ".")
	return matrix.Capability{Owner: matrix.Sender(owner), Path: path}
}
