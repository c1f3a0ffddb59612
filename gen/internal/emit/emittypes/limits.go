package emittypes

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// bounds checks the value that was just read or written.
func (g *emitter) bounds(c coder, e *model.Expr) (checks []jen.Code) {
	for _, b := range e.Bounds {
		calls := slices.Concat(inRange(c, "Within", b.Min, b.Max), inRange(c, "Between", b.Above, b.Below), inRange(c, "Length", b.MinLength, b.MaxLength))
		for _, pattern := range b.Patterns {
			calls = append(calls, c("Match", jen.Op("&").Add(g.pattern(pattern))))
		}
		if b.Values != nil {
			calls = append(calls, c("Among", literals(b.Values)...))
		}
		checks = append(checks, g.must(c, b.Revs, e.Revs).then(calls...)...)
	}
	return checks
}

func inRange(c coder, method, low, high string) []jen.Code {
	if low+high == "" {
		return nil
	}
	least, most := jen.Op("-").Add(gocode.RT("Unbounded")), gocode.RT("Unbounded")
	if low != "" {
		least = jen.Op(low)
	}
	if high != "" {
		most = jen.Op(high)
	}
	return []jen.Code{c(method, least, most)}
}

// pattern returns the variable that holds a pattern.
func (g *emitter) pattern(source string) *jen.Statement {
	if !slices.Contains(g.patterns, source) {
		g.patterns = append(g.patterns, source)
	}
	return jen.Id("pattern" + strconv.Itoa(slices.Index(g.patterns, source)))
}

func (g *emitter) printPatterns(f *jen.File) {
	if g.patterns == nil {
		return
	}
	for _, source := range g.patterns {
		f.Var().Add(g.pattern(source)).Op("=").Add(gocode.RT("Pattern")).Values(keyed("Source", jen.Lit(source)), keyed("Compile", jen.Id("compilePattern")))
	}
	f.Line()
	f.Func().Id("compilePattern").Params(jen.Id("source").String()).Func().Params(jen.Index().Byte()).Bool().
		Add(gocode.OneLine(jen.Return(jen.Qual("regexp", "MustCompile").Call(jen.Id("source")).Dot("Match"))))
}
