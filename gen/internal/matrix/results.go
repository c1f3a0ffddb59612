package matrix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// fillResults gives a request every result that it may have.
func (b *builder) fillResults(c *Cell, at cellKey) {
	fact, names := b.facts.Methods[at.method], b.facts.Messages
	doc := b.documents[at.revision]
	response := strings.TrimSuffix(c.Definition, names.RequestSuffix) + names.ResponseSuffix

	if def := doc.Definitions[response]; def != nil && names.ResponseSuffix != "" {
		c.ResponseDefinition = response
		c.Results = b.derivedResults(at, response, def)
		if t := b.model.TypeOf(fact.Result, at.revision); fact.Result != "" && len(c.Results) > 0 && (t == nil || t.Name != c.Results[0].Type) {
			b.failCell(b.facts.At("methods", at.method, "result"), at, "the fact says %s, but %s says %s", fact.Result, response, c.Results[0].Type)
		}
	} else if fact.Result == "" {
		b.failCell(b.facts.At("methods", at.method), at, `the request has no result: add "result" to methods[%q], or define %s`, at.method, response)
	} else if r, ok := b.result(fact.Result, at.revision); ok {
		c.Results = []Result{r}
	} else {
		b.failCell(b.facts.At("methods", at.method, "result"), at, `the request has no result: the schema has no type %s; define it, or correct "result"`, fact.Result)
	}
	if len(c.Results) == 0 {
		return
	}
	c.Paged = b.member(c.Results[0].Type, names.PagedBy, at.revision) != nil
	c.Cacheable = b.member(c.Results[0].Type, names.CacheableBy, at.revision) != nil
	b.addMoreResults(c, at)
}

// result returns the result that a definition stands for, with its tag if it has one.
func (b *builder) result(definition string, revision int) (Result, bool) {
	t := b.model.TypeOf(definition, revision)
	if t == nil {
		return Result{}, false
	}
	r, doc := Result{Type: t.Name}, b.documents[revision]
	tag := b.facts.Messages.ResultTag
	r.Tag = constString(property(doc, doc.Definitions[definition], tag))
	isOrdinary := func(m *model.Member) bool { return m.Expr.Value == b.facts.Messages.OrdinaryTag }
	if r.Tag == "" && b.model.Core != nil && b.everyArm(t.Name, tag, revision, isOrdinary) {
		r.Tag = b.facts.Messages.OrdinaryTag // the model supplied it
	}
	if r.Tag != "" {
		r.ShownBy = tag
	}
	return r, true
}

// derivedResults reads the results from a response's definition, the ordinary one first.
func (b *builder) derivedResults(at cellKey, name string, response *load.Schema) []Result {
	union := property(b.documents[at.revision], response, "result")
	if union == nil {
		b.failCell(response.Pos, at, `the request has no result: %s has no "result"`, name)
		return nil
	}
	var ordinary, others []Result
	for _, arm := range arms(union) {
		r, ok := b.result(arm.Ref, at.revision)
		switch {
		case !ok:
			b.failCell(arm.Pos, at, "a result of %s must be a $ref to a type", name)
			return nil
		case r.Tag == "" || r.Tag == b.facts.Messages.OrdinaryTag:
			ordinary = append(ordinary, r)
		default:
			others = append(others, r)
		}
	}
	if len(ordinary) != 1 {
		b.failCell(union.Pos, at, "%s has %d ordinary results: exactly one must have no %s, or %q",
			name, len(ordinary), b.facts.Messages.ResultTag, b.facts.Messages.OrdinaryTag)
		return nil
	}
	slices.SortFunc(others, func(a, b Result) int { return strings.Compare(a.Type, b.Type) })
	results := ordinary
	for _, r := range others {
		results = b.appendResult(union.Pos, at, results, r)
	}
	return results
}

func (b *builder) appendResult(pos load.Pos, at cellKey, results []Result, r Result) []Result {
	for _, other := range results {
		sameMark := r.ShownBy != "" && other.ShownBy == r.ShownBy && (other.Tag == r.Tag || other.Tag == "" || r.Tag == "")
		if sameMark || other.Type == r.Type {
			b.failCell(pos, at, "nothing tells the result %s from %s", r.Type, other.Type)
		}
	}
	return append(results, r)
}

func (b *builder) addMoreResults(c *Cell, at cellKey) {
	for i, fact := range b.facts.Methods[at.method].MoreResults {
		pos := b.facts.At("methods", at.method, "moreResults", strconv.Itoa(i))
		r, ok := b.moreResult(pos, at, fact)
		if !ok {
			continue
		}
		optional := func(m *model.Member) bool { return !m.Plain && m.GoName != "" && m.Expr.Kind != model.ID }
		if r.AskedBy != "" && !b.everyArm(c.Params, r.AskedBy, at.revision, optional) {
			b.failCell(pos, at, "%s has no optional member %q to ask for %s", c.Params, r.AskedBy, r.Type)
		}
		c.Results = b.appendResult(pos, at, c.Results, r)
	}
}

// moreResult resolves a further result, and reports whether the revision has it.
func (b *builder) moreResult(pos load.Pos, at cellKey, fact load.MoreResult) (Result, bool) {
	r, ok := b.result(fact.Result, at.revision)
	if !ok {
		return r, false
	}
	r.AskedBy, r.Capability = fact.AskedBy, b.capability(pos, at, fact.Capability)
	if fact.ShownBy != "" {
		r.ShownBy, r.Tag = fact.ShownBy, ""
		if m := b.member(r.Type, r.ShownBy, at.revision); m == nil || !m.Required.Has(at.revision) {
			b.failCell(pos, at, "%s has no required member %q", r.Type, r.ShownBy)
		}
	} else if r.Tag == "" || r.Tag == b.facts.Messages.OrdinaryTag {
		b.failCell(pos, at, `nothing tells %s from the ordinary result: add "shownBy", or give it a %s of its own`, r.Type, b.facts.Messages.ResultTag)
	}
	return r, true
}

// checkResultFacts reports the facts about results that no cell used.
func (b *builder) checkResultFacts(m *Method, at func(...string) load.Pos) {
	fact := b.facts.Methods[m.Method]
	isRequest := func(c Cell) bool { return c.Live() && c.Kind != Notification }
	if fact.Result != "" && !slices.ContainsFunc(m.Cells, isRequest) {
		b.fail(at("result"), "%s is a notification, and has no result", m.Method)
	}
	for i, more := range fact.MoreResults {
		applies := func(c Cell) bool {
			return isRequest(c) && b.model.TypeOf(more.Result, slices.Index(b.model.Revisions, c.Revision)) != nil
		}
		if !slices.ContainsFunc(m.Cells, applies) {
			b.fail(at("moreResults", strconv.Itoa(i)), "no revision has both the request %s and the type %s", m.Method, more.Result)
		}
	}
}

// additions lists the results given to other tables' rows. Whether those rows
// are live is for the table to say, when the two are put together.
func (b *builder) additions() []Addition {
	var list []Addition
	for _, method := range jsonvalue.Names(b.facts.Extends) {
		fact := b.facts.Extends[method]
		sender := b.sender(b.facts.At("extends", method, "sender"), fact.Sender)
		if len(fact.MoreResults) == 0 {
			b.fail(b.facts.At("extends", method), `nothing is added to %s: add "moreResults"`, method)
		}
		for i, more := range fact.MoreResults {
			pos, before := b.facts.At("extends", method, "moreResults", strconv.Itoa(i)), len(list)
			if more.AskedBy != "" {
				b.fail(pos, `"askedBy" needs the params of %s, which these schemas do not define`, method)
			}
			for revision, name := range b.model.Revisions {
				if r, ok := b.moreResult(pos, cellKey{method, revision, sender}, more); ok {
					list = append(list, Addition{Method: method, Revision: name, Sender: sender, Result: r})
				}
			}
			if len(list) == before {
				b.fail(pos, "no schema has the type %s", more.Result)
			}
		}
	}
	return list
}
