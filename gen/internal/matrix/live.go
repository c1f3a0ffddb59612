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
	c.Setting = b.setting(at, fact.Setting)
	c.Filter = b.filter(at, c.Kind, fact.Filter)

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

// owned splits a fact such as "receiver.tasks.list", and reports whether it is well formed.
func (b *builder) owned(pos load.Pos, at cellKey, what, text string) (Capability, bool) {
	owner, path, _ := strings.Cut(text, ".")
	c := Capability{Owner: Sender(owner), Path: path}
	if owner == "receiver" {
		c.Owner = at.sender.peer()
	}
	ok := path != "" && slices.Contains(senders[:], c.Owner)
	if text != "" && !ok {
		b.fail(pos, `the %s %q must be "client.", "server." or "receiver." and then a path`, what, text)
	}
	return c, ok
}

// filter checks that a subscription's filter has the member, as the core's or as an extension's key.
func (b *builder) filter(at cellKey, kind Kind, member string) string {
	pos, name := b.facts.At("methods", at.method, "filter"), b.facts.Messages.Filter
	isKey := func(k model.Key) bool { return k.Holder == name && k.Name == member }
	switch t := b.model.Type(name); {
	case member == "":
	case kind != Notification || at.sender != Server:
		b.fail(pos, "a filter asks only for a server's notification, which %s is not", at.method)
	case t == nil:
		b.fail(pos, "messages.filter must name the definition of a subscription's filter")
	case t.Member(member) == nil && !slices.ContainsFunc(b.model.Keys, isKey):
		b.fail(pos, `%s has no member %q: correct it or, in an extension, add it under "keys"`, name, member)
	}
	return member
}

// capability resolves a fact, and checks the path against the owner's
// capabilities where the facts name their definition.
func (b *builder) capability(pos load.Pos, at cellKey, text string) Capability {
	c, ok := b.owned(pos, at, "capability", text)
	if !ok {
		return c
	}
	name, ok := b.facts.Messages.Capabilities[string(c.Owner)]
	if !ok {
		return c
	}
	doc := b.documents[at.revision]
	schema := doc.Definitions[name]
	for step := range strings.SplitSeq(c.Path, ".") {
		schema = property(doc, schema, step)
	}
	if schema == nil {
		b.failCell(pos, at, "%s has no %s", name, c.Path)
	}
	return c
}
