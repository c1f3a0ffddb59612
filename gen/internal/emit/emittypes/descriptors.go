package emittypes

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func descriptorName(goName string) string { return "wire" + capital(goName) }

func descriptor(t *model.Type) *jen.Statement { return jen.Op("&").Id(descriptorName(t.GoName)) }

// descriptors prints the static data that the runtime reads. The linker lays
// it out, so a program does no work for it at start-up.
func (g *emitter) descriptors(f *jen.File) {
	gocode.VersionCheck(f)
	var dates []jen.Code
	f.Const().DefsFunc(func(c *jen.Group) {
		for i, revision := range g.Revisions {
			dates = append(dates, g.date(i))
			c.Add(g.date(i)).Add(gocode.RT("Date")).Op("=").Op(strings.TrimLeft(strings.ReplaceAll(revision, "-", ""), "0"))
		}
	})
	f.Line()
	f.Var().Id("revisions").Op("=").Index().Add(gocode.RT("Date")).Values(dates...)
	f.Line()
	for _, t := range g.Types {
		f.Var().Id(descriptorName(t.GoName)).Op("=").Add(g.typeLiteral(t.Name, t.Revs, g.namesOf(t)))
		f.Line()
		if t.Kind != model.Union {
			gocode.WireTypeMethod(f, t.GoName, descriptorName(t.GoName))
		}
	}
	g.printRules(f)
	g.printPatterns(f)
}

func (g *emitter) typeLiteral(name string, revs model.Set, names []jen.Code) *jen.Statement {
	fields := []jen.Code{keyed("Name", jen.Lit(name)), keyed("Known", jen.Id("revisions"))}
	if revs != g.all() {
		fields = append(fields, keyed("Window", g.enclosingWindow(revs)))
	}
	if names != nil {
		fields = append(fields, keyed("Names", jen.Index().Add(gocode.RT("Name")).Add(gocode.Lines(names...))))
	}
	return gocode.RT("Type").Values(fields...)
}

// enclosingWindow returns the smallest window that holds revs.
func (g *emitter) enclosingWindow(revs model.Set) *jen.Statement {
	list := runs(revs, g.all())
	return g.window(run{list[0].since, list[len(list)-1].before})
}

// namesOf lists a struct's members, an enum's values, or what picks a union's arm.
func (g *emitter) namesOf(t *model.Type) (names []jen.Code) {
	var texts []string
	revs := map[string]model.Set{}
	add := func(set model.Set, list ...string) {
		for _, text := range list {
			if !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
			revs[text] |= set
		}
	}
	for _, m := range t.Members {
		add(m.Revs, m.Name)
	}
	for _, v := range t.Values {
		add(v.Revs, v.Value)
	}
	for _, choice := range t.Choices {
		if add(choice.Revs, choice.Values...); t.Tag == "" && choice.Has != nil {
			add(choice.Revs, strings.Join(choice.Has[0], "/"))
		}
	}
	for _, text := range texts {
		names = append(names, g.windowed(revs[text], t.Span, keyed("Text", jen.Lit(text)))...)
	}
	return names
}

// windowed repeats a literal's fields for each run of set, with its window.
func (g *emitter) windowed(set, within model.Set, fields ...jen.Code) (literals []jen.Code) {
	for _, r := range runs(set, within) {
		all := slices.Clone(fields)
		if r != (run{-1, -1}) {
			all = append(all, keyed("Window", g.window(r)))
		}
		literals = append(literals, jen.Values(all...))
	}
	return literals
}
