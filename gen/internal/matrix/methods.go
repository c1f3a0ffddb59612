package matrix

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

func (b *builder) methods() []*Method {
	names := jsonvalue.Names(b.facts.Methods)
	for at := range b.sent {
		names = append(names, at.method)
	}
	slices.Sort(names)
	var methods []*Method
	goNames := map[string]string{}
	for _, name := range slices.Compact(names) {
		m := b.method(name)
		if other, taken := goNames[m.GoName]; taken && m.GoName != "" {
			b.fail(b.facts.At("methods", name, "name"), "%s and %s are both named %s", other, name, m.GoName)
		}
		goNames[m.GoName] = name
		methods = append(methods, m)
	}
	return methods
}

func (b *builder) method(name string) *Method {
	m := &Method{Method: name, GoName: b.facts.Methods[name].Name}
	var previous [len(senders)]Cell
	for revision := range b.model.Revisions {
		for i, sender := range senders {
			at := cellKey{name, revision, sender}
			previous[i] = b.cell(at, previous[i])
			m.Cells = append(m.Cells, previous[i])
			if previous[i].Live() {
				b.describe(m, at, previous[i])
			}
		}
	}
	fillKinds(m.Cells)
	if _, ok := b.facts.Methods[name]; ok {
		b.checkFacts(m)
	}
	return m
}

// describe takes the descriptor from a live cell. One descriptor serves all
// revisions, so they must agree on its types.
func (b *builder) describe(m *Method, at cellKey, c Cell) {
	s := b.sent[at]
	m.Doc = cmp.Or(s.message.Doc, m.Doc)
	if m.Params != "" && m.Params != c.Params {
		b.failCell(s.pos, at, "its params are %s, but were %s: give both one name in types.names or types.renames", c.Params, m.Params)
	}
	m.Params = c.Params
	if len(c.Results) == 0 {
		return
	}
	if result := c.Results[0].Type; m.Result != "" && m.Result != result {
		b.failCell(s.pos, at, "its result is %s, but was %s: give both one name in types.renames", result, m.Result)
	}
	m.Result = c.Results[0].Type
}

// fillKinds gives the cells that come before any sending the kind of the first.
func fillKinds(cells []Cell) {
	first := slices.IndexFunc(cells, Cell.Live)
	for i := range cells {
		if cells[i].Kind == "" && first >= 0 {
			cells[i].Kind = cells[first].Kind
		}
	}
}

// cell decides one cell, given the same sender's in the revision before.
func (b *builder) cell(at cellKey, previous Cell) Cell {
	fact, revision := b.facts.Methods[at.method], b.model.Revisions[at.revision]
	since, sinceKey := forSender(fact.Since, at.sender)
	removal, removalKey := forSender(fact.Removed, at.sender)
	begun := sinceKey != "" && since <= revision
	ended := removalKey != "" && removal.In <= revision
	s, sent := b.sent[at]

	c := Cell{Revision: revision, Sender: at.sender, Status: NotYet, Since: since}
	switch {
	case sent:
		if !begun && !previous.Live() {
			b.failCell(s.pos, at, `it appears without a fact: in methods[%q] set "since": {%q: %q}, and give a new method its Go "name"`, at.method, at.sender, revision)
		}
		if ended {
			b.failCell(b.facts.At("methods", at.method, "removed", removalKey), at, "the fact removes it in %s, but the schema has it", removal.In)
		}
		c.Status = Active
		b.deprecate(&c, fact)
		b.fillLive(&c, at, s)
	case begun && ended:
		c.Kind, c.Status, c.Since, c.Reason, c.Replacement = previous.Kind, Removed, removal.In, removal.Reason, removal.Replacement
		b.checkRemoval(at, removal, b.facts.At("methods", at.method, "removed", removalKey), previous)
	case previous.Live():
		b.failCell(b.facts.At("methods", at.method), at,
			`it vanishes without a fact: add "removed": {%q: {"in": %q, "reason": "...", "replacement": "..."}}`, at.sender, revision)
	case begun:
		b.failCell(b.facts.At("methods", at.method, "since", sinceKey), at,
			`the fact has it since %s, but the schema lacks it: define it there, or correct "since" or "removed"`, since)
	}
	return c
}

func (b *builder) checkRemoval(at cellKey, r load.Removal, pos load.Pos, previous Cell) {
	if previous.Status == Removed {
		return
	}
	if !previous.Live() {
		b.failCell(pos, at, "the fact removes it, but the revision before does not have it")
	}
	if r.Reason == "" {
		b.failCell(pos, at, `its removal has no reason: add "reason"`)
	}
	if r.Replacement == "" {
		b.failCell(pos, at, `its removal has no replacement: add "replacement", even if to say that there is none`)
	}
}

func (b *builder) deprecate(c *Cell, fact load.Method) {
	if d, ok := b.facts.Deprecations[fact.Deprecated]; ok && d.Since <= c.Revision {
		c.Status, c.Since, c.Reason, c.Replacement = Deprecated, d.Since, fact.Deprecated+" is deprecated", d.Advice
	}
}

// checkFacts reports the facts about a method that are malformed or match nothing.
func (b *builder) checkFacts(m *Method) {
	fact := b.facts.Methods[m.Method]
	at := func(path ...string) load.Pos { return b.facts.At(append([]string{"methods", m.Method}, path...)...) }
	if !slices.ContainsFunc(m.Cells, Cell.Live) {
		b.fail(at(), `no schema has the method %s: define its message or, in an extension, name its "params", such as "mcp:RequestParams"`, m.Method)
		return
	}
	if m.Method == "" || strings.HasPrefix(m.Method, "rpc.") {
		b.fail(at(), `a method's name may not be empty or start with "rpc.", which JSON-RPC reserves`)
	}
	if !token.IsIdentifier(fact.Name) || !token.IsExported(fact.Name) {
		b.fail(at("name"), `%s needs an exported Go identifier as its "name", not %q`, m.Method, fact.Name)
	}
	for _, key := range jsonvalue.Names(fact.Since) {
		b.checkSenderKey(at("since", key), key, len(fact.Since))
		b.checkRevision(at("since", key), fact.Since[key])
	}
	for _, key := range jsonvalue.Names(fact.Removed) {
		b.checkSenderKey(at("removed", key), key, len(fact.Removed))
		b.checkRevision(at("removed", key), fact.Removed[key].In)
		for _, s := range senders {
			if _, since := forSender(fact.Since, s); since == "" && (key == both || key == string(s)) {
				b.fail(at("removed", key), `%s is removed for the %s, which has no "since"`, m.Method, s)
			}
		}
	}
	for _, revision := range jsonvalue.Names(fact.Capability) {
		b.checkLive(at("capability", revision), m, revision)
	}
	for _, revision := range jsonvalue.Names(fact.NameFrom) {
		b.checkLive(at("nameFrom", revision), m, revision)
	}
	if _, ok := b.facts.Deprecations[fact.Deprecated]; !ok && fact.Deprecated != "" {
		b.fail(at("deprecated"), `"deprecations" has no feature %q`, fact.Deprecated)
	}
	b.checkResultFacts(m, at)
}

func (b *builder) checkSenderKey(pos load.Pos, key string, keys int) {
	if key != both {
		b.sender(pos, key)
	} else if keys > 1 {
		b.fail(pos, "%q cannot stand beside another sender", both)
	}
}

func (b *builder) checkLive(pos load.Pos, m *Method, revision string) {
	if !slices.ContainsFunc(m.Cells, func(c Cell) bool { return c.Live() && c.Revision == revision }) {
		b.fail(pos, "%s is not sent at %q", m.Method, revision)
	}
}
