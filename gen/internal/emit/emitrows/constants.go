package emitrows

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
)

// methods prints each method's name and descriptor.
func (p *printer) methods(f *jen.File) {
	f.Comment("The methods' names.")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, m := range p.matrix.Methods {
			g.Id(methodConstant(m)).Op("=").Lit(m.Method)
		}
	})
	for _, m := range p.matrix.Methods {
		if m.Params == "" {
			continue // a pinned table knows only that it was removed
		}
		descriptor := tables("Notification").Types(p.valueType(m.Params))
		if m.Result != "" {
			descriptor = tables("Request").Types(p.valueType(m.Params), p.valueType(m.Result))
		}
		f.Line()
		gocode.Comment(f.Group, p.history(m)...)
		f.Const().Id(m.GoName).Add(descriptor).Op("=").Id(methodConstant(m))
	}
}

// history describes a method and what became of it. It never starts a paragraph
// with the word that linters act on: a server must go on serving old peers.
func (p *printer) history(m *matrix.Method) []string {
	paragraphs := []string{fmt.Sprintf("%s describes %s. %s", m.GoName, m.Method, m.Doc)}
	sameStatus := func(a, b matrix.Cell) bool { return a.Status == b.Status && a.Kind == b.Kind }
	for _, sender := range senders {
		var sentences []string
		for _, r := range cellRuns(m, sender, sameStatus) {
			c := r.value
			if c.Live() {
				sentences = append(sentences, fmt.Sprintf("The %s sends it %s%s.", sender, r.span(p.matrix), kindPhrase(c.Kind)))
			}
			switch c.Status {
			case matrix.Deprecated:
				sentences = append(sentences, fmt.Sprintf("Since %s %s: %s.", c.Since, c.Reason, c.Replacement))
			case matrix.Removed:
				sentences = append(sentences, fmt.Sprintf("It was removed in %s, because %s. In its place: %s.", c.Since, c.Reason, c.Replacement))
			}
		}
		if sentences != nil {
			paragraphs = append(paragraphs, strings.Join(sentences, " "))
		}
	}
	return paragraphs
}

func kindPhrase(kind matrix.Kind) string {
	if kind == matrix.InputRequest {
		return " as an input request"
	}
	return ""
}

// codes prints a constant for each error. It keeps the error's first code, as a
// released constant cannot change, and the table translates it.
func (p *printer) codes(f *jen.File) {
	f.Comment("The error codes.")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, e := range p.matrix.Errors {
			var history []string
			for _, r := range codeRuns(e) {
				history = append(history, fmt.Sprintf("%d %s", r.value.Code, r.span(p.matrix)))
			}
			text := fmt.Sprintf("%s says that %s. It is %s.", codeConstant(e), e.Meaning, strings.Join(history, ", and "))
			if len(history) > 1 {
				text += " The table's TranslateError gives each revision its own."
			}
			gocode.Comment(g, text)
			g.Id(codeConstant(e)).Op("=").Add(integer(e.Codes[0].Code))
		}
	})
}

func codeRuns(e matrix.Error) []run[matrix.Code] {
	return runs(e.Codes, func(c matrix.Code) string { return c.Revision }, func(a, b matrix.Code) bool { return a.Code == b.Code })
}

func integer(n int64) *jen.Statement { return jen.Id(fmt.Sprint(n)) }
