package matrix

import (
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// Extend is [Build] for an extension. It also reports whatever would keep the
// rows from being added to the core's table.
func Extend(in *load.Inputs, m *model.Model, core *Matrix) (*Matrix, error) {
	b := newBuilder(in, m)
	out := b.build()
	out.DeclaredBy = b.declaredBy()
	for _, method := range out.Methods {
		for _, c := range method.Cells {
			if c.Live() {
				b.checkOwnCell(cellKey{method.Method, slices.Index(m.Revisions, c.Revision), c.Sender}, c, core)
			}
		}
	}
	for _, a := range out.Additions {
		b.checkAddition(a, core)
	}
	for _, e := range out.Errors {
		b.checkOwnError(e, core)
	}
	return b.finish(out)
}

// declaredBy returns the server if it alone declares the extension.
func (b *builder) declaredBy() Sender {
	pos := b.facts.At("declaredBy")
	if name := b.facts.Settings; name != "" && b.model.TypeOf(name, len(b.model.Revisions)-1) == nil {
		b.fail(b.facts.At("settings"), "no definition of an object is named %q", name)
	}
	switch {
	case b.facts.DeclaredBy == "" || b.sender(pos, b.facts.DeclaredBy) != Server:
		return ""
	case b.facts.Extension == "":
		b.fail(pos, `there is nothing to declare: add "extension"`)
	case len(b.facts.Extends) > 0:
		b.fail(pos, `a result under "extends" may go only to a client that has declared the extension: remove one or the other`)
	}
	return Server
}

// setting resolves a fact such as "server.directoryRead" against the extension's settings.
func (b *builder) setting(at cellKey, text string) Capability {
	pos := b.facts.At("methods", at.method, "setting")
	c, ok := b.owned(pos, at, "setting", text)
	if !ok {
		return c
	}
	settings := b.model.TypeOf(b.facts.Settings, at.revision)
	if b.facts.Extension == "" || settings == nil {
		b.fail(pos, `a setting needs "extension", and "settings" to name the definition that has it`)
	} else if m := settings.Member(c.Path); m == nil || m.Expr.Kind != model.Bool {
		b.fail(pos, "%s has no boolean member %q", b.facts.Settings, c.Path)
	}
	return c
}

// Cell returns a method's cell, or the zero Cell if the matrix lacks the method.
func (m *Matrix) Cell(method, revision string, sender Sender) Cell {
	for _, known := range m.Methods {
		for _, c := range known.Cells {
			if known.Method == method && c.Revision == revision && c.Sender == sender {
				return c
			}
		}
	}
	return Cell{}
}

func (b *builder) checkOwnCell(at cellKey, c Cell, core *Matrix) {
	pos := b.facts.At("methods", at.method)
	if core.Cell(at.method, c.Revision, at.sender).Live() {
		b.failCell(pos, at, `it clashes with a live row of the core: give it another name, or a later "since"`)
	}
	if b.facts.Methods[at.method].Needs != nil {
		b.fail(b.facts.At("methods", at.method, "needs"), `"needs" is for the core: check the params in the handler, with Call.Require`)
	}
	if c.Kind == InputRequest {
		b.fail(b.facts.At("methods", at.method, "kind"), "an extension cannot add an input request, as the core's list of them is closed")
		return
	}
	if c.Kind == Request && at.sender == Server && c.Revision >= b.facts.ModernSince {
		b.failCell(pos, at, `a server sends no requests in this revision: add "removed": {"server": {"in": %q, "reason": "...", "replacement": "..."}}`, b.facts.ModernSince)
	}
	b.checkBase(pos, at, c.Params, string(c.Kind))
	for _, r := range c.Results {
		b.checkBase(pos, at, r.Type, "result")
	}
}

// checkBase demands the members that the protocol gives all params of a kind, or all results.
func (b *builder) checkBase(pos load.Pos, at cellKey, typ, role string) {
	name := load.CorePrefix + b.facts.Messages.Bases[role]
	base := b.model.TypeOf(name, at.revision)
	if base == nil || typ == "" {
		return
	}
	for _, m := range base.Members {
		if m.Revs.Has(at.revision) && !b.everyArm(typ, m.Name, at.revision, func(*model.Member) bool { return true }) {
			b.fail(pos, `%s lacks the member %q: add to it "allOf": [{"$ref": %q}]`, typ, m.Name, name)
			return
		}
	}
}

func (b *builder) checkAddition(a Addition, core *Matrix) {
	pos, at := b.facts.At("extends", a.Method), cellKey{a.Method, slices.Index(b.model.Revisions, a.Revision), a.Sender}
	c := core.Cell(a.Method, a.Revision, a.Sender)
	if len(c.Results) == 0 {
		b.failCell(pos, at, `the core has no such request to add %s to: correct the method, the sender or the extension's "since"`, a.Result.Type)
		return
	}
	results := slices.Clone(c.Results)
	for i := range results {
		results[i].Type = load.CorePrefix + results[i].Type
	}
	b.appendResult(pos, at, results, a.Result)
	b.checkBase(pos, at, a.Result.Type, "result")
}

func (b *builder) checkOwnError(e Error, core *Matrix) {
	pos := b.facts.At("errors", "codes", e.GoName)
	for _, c := range e.Codes {
		code := strconv.FormatInt(c.Code, 10)
		for _, taken := range core.Errors {
			if taken.GoName == e.GoName || slices.ContainsFunc(taken.Codes, func(t Code) bool { return t.Revision == c.Revision && t.Code == c.Code }) {
				b.fail(pos, "the error %s (%s) clashes with the core's %s", e.GoName, code, taken.GoName)
			}
		}
		for _, r := range core.Reserved {
			if r.Revision == c.Revision && r.Min <= c.Code && c.Code <= r.Max {
				b.fail(pos, "%s reserves the codes from %d to %d: choose one outside them", r.Revision, r.Min, r.Max)
			}
		}
	}
}
