package emittypes

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// A run is neighbouring revisions: from since up to, not including, before.
// An end is -1 where nothing that matters lies beyond it.
type run struct{ since, before int }

// runs splits set into runs, given that only the revisions of within can occur.
func runs(set, within model.Set) (list []run) {
	open := false
	for i := range within.All() {
		switch {
		case set.Has(i) && !open && i == within.Oldest():
			list = append(list, run{-1, -1})
		case set.Has(i) && !open:
			list = append(list, run{i, -1})
		case !set.Has(i) && open:
			list[len(list)-1].before = i
		}
		open = set.Has(i)
	}
	return list
}

func (g *emitter) all() model.Set { return model.Only(len(g.Revisions)) - 1 }

func (g *emitter) date(i int) *jen.Statement {
	return jen.Id("rev" + strings.ReplaceAll(g.Revisions[i], "-", ""))
}

func (g *emitter) window(r run) *jen.Statement {
	return gocode.RT("Window").ValuesFunc(func(w *jen.Group) {
		if r.since >= 0 {
			w.Add(keyed("Since", g.date(r.since)))
		}
		if r.before >= 0 {
			w.Add(keyed("Before", g.date(r.before)))
		}
	})
}

// A cond is a Go condition. The zero cond always holds.
type cond struct {
	code     *jen.Statement
	never    bool
	compound bool // it has || or && at its top
}

func is(code *jen.Statement) cond { return cond{code: code} }

func (c cond) always() bool { return c.code == nil && !c.never }

func (c cond) expr() *jen.Statement {
	if c.code == nil {
		return jen.Lit(!c.never)
	}
	return c.code
}

func (c cond) operand() *jen.Statement {
	if c.compound {
		return jen.Parens(c.code)
	}
	return c.code
}

func (c cond) not() cond {
	if c.code == nil {
		return cond{never: !c.never}
	}
	return is(jen.Op("!").Add(c.operand()))
}

func (c cond) and(other cond) cond {
	switch {
	case c.never || other.always():
		return c
	case other.never || c.always():
		return other
	}
	return cond{code: jen.Add(c.operand()).Op("&&").Add(other.operand()), compound: true}
}

func (c cond) or(other cond) cond {
	switch {
	case c.always() || other.never:
		return c
	case other.always() || c.never:
		return other
	}
	return cond{code: jen.Add(c.code).Op("||").Add(other.code), compound: true}
}

// then returns statements that run body if c holds.
func (c cond) then(body ...jen.Code) []jen.Code {
	switch {
	case c.never || len(body) == 0:
		return nil
	case c.always():
		return body
	}
	return []jen.Code{jen.If(c.code).Block(body...)}
}

// A branch is one step of an if-else chain.
type branch struct {
	when cond
	body []jen.Code
}

// chain returns the first branch whose condition holds, as statements.
func chain(branches ...branch) []jen.Code {
	var s *jen.Statement
	for _, b := range branches {
		switch {
		case b.when.never:
		case b.when.always() && s == nil:
			return b.body
		case b.when.always():
			return []jen.Code{s.Else().Block(b.body...)}
		case s == nil:
			s = jen.If(b.when.code).Block(b.body...)
		default:
			s.Else().If(b.when.code).Block(b.body...)
		}
	}
	if s == nil {
		return nil
	}
	return []jen.Code{s}
}

// A coder is gocode.Dec or gocode.Enc.
type coder func(method string, args ...jen.Code) *jen.Statement

// may holds when a revision of set is in force. It guards what set allows, so
// with all revisions in force at once, everything is allowed.
func (g *emitter) may(c coder, set, within model.Set) cond {
	result := cond{never: true}
	for _, r := range runs(set, within) {
		var inRun cond
		if r.since >= 0 {
			inRun = inRun.and(is(c("Since", g.date(r.since))))
		}
		if r.before >= 0 {
			inRun = inRun.and(is(c("Before", g.date(r.before))))
		}
		result = result.or(inRun)
	}
	return result
}

// must holds when only revisions of set are in force. It guards what set demands.
func (g *emitter) must(c coder, set, within model.Set) cond {
	return g.may(c, within&^set, within).not()
}

// span says in words which revisions set has.
func (g *emitter) span(set model.Set) string {
	var parts []string
	for _, r := range runs(set, g.all()) {
		first, last := g.Revisions[max(r.since, 0)], g.Revisions[max(r.before-1, 0)]
		switch {
		case r.since < 0 && r.before < 0:
			parts = append(parts, "in every revision")
		case r.before < 0:
			parts = append(parts, "since "+first)
		case first == last:
			parts = append(parts, "only in "+first)
		case r.since < 0:
			parts = append(parts, "up to "+last)
		default:
			parts = append(parts, "from "+first+" to "+last)
		}
	}
	return strings.Join(parts, ", and ")
}
