package matrix

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// fillLive gives a live cell its params, results and flags.
func (b *builder) fillLive(c *Cell, at cellKey, s sentMessage) {
	fact := b.facts.Methods[at.method]
	c.Kind, c.Definition = s.kind, s.message.Definition
	c.Params, c.ParamsRequired = s.message.Params, s.message.ParamsRequired
	if c.Params == "" {
		b.failCell(s.pos, at, `it has no params: give %s a "params" object, even an empty one`, c.Definition)
		return
	}
	capability, key := atRevision(fact.Capability, c.Revision)
	c.Capability = b.capability(b.facts.At("methods", at.method, "capability", key), at, capability)

	c.NameFrom, key = atRevision(fact.NameFrom, c.Revision)
	if c.NameFrom != "" {
		isString := func(m *model.Member) bool { return m.Plain && m.Expr.Kind == model.String }
		if !b.everyArm(c.Params, c.NameFrom, at.revision, isString) {
			b.failCell(b.facts.At("methods", at.method, "nameFrom", key), at, "%s has no required string %q", c.Params, c.NameFrom)
		}
	}
	if c.Kind != Notification {
		b.fillResults(c, at)
	}
}

// member returns a member that a type has at a revision, or nil.
func (b *builder) member(typ, name string, revision int) *model.Member {
	if t := b.model.Type(typ); t != nil {
		if m := t.Member(name); m != nil && m.Revs.Has(revision) {
			return m
		}
	}
	return nil
}

// everyArm reports whether a struct, or each arm of a union, has a fitting member.
func (b *builder) everyArm(typ, name string, revision int, fits func(*model.Member) bool) bool {
	has := func(typ string) bool {
		m := b.member(typ, name, revision)
		return m != nil && fits(m)
	}
	if t := b.model.Type(typ); t != nil && t.Kind == model.Union {
		return !slices.ContainsFunc(t.Arms, func(a *model.Arm) bool { return a.Revs.Has(revision) && !has(a.Type) })
	}
	return has(typ)
}

// capability resolves a fact such as "receiver.tasks.list", and checks the
// path against the owner's capabilities where the facts name their definition.
func (b *builder) capability(pos load.Pos, at cellKey, text string) Capability {
	if text == "" {
		return Capability{}
	}
	owner, path, _ := strings.Cut(text, ".")
	c := Capability{Owner: Sender(owner), Path: path}
	if owner == "receiver" {
		c.Owner = at.sender.peer()
	}
	if path == "" || !slices.Contains(senders[:], c.Owner) {
		b.fail(pos, `the capability %q must be "client.", "server." or "receiver." and then a path`, text)
		return c
	}
	name, ok := b.facts.Messages.Capabilities[string(c.Owner)]
	if !ok {
		return c
	}
	doc := b.documents[at.revision]
	schema := doc.Definitions[name]
	for step := range strings.SplitSeq(path, ".") {
		schema = property(doc, schema, step)
	}
	if schema == nil {
		b.failCell(pos, at, "%s has no %s", name, path)
	}
	return c
}
