package emitrows

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
)

// A side is how package dispatch serves what one sender sends.
type side struct {
	sender                matrix.Sender
	handler, register     string // the names to declare
	target                string // the type to register with
	request, notification string // the functions that register
}

var sides = []side{
	{matrix.Client, "Handler", "Register", "Router", "Handle", "HandleNotification"},
	{matrix.Server, "ClientHandler", "RegisterClient", "Client", "Answer", "Observe"},
}

// handlers prints, for each side that receives something, an interface with a
// method for each, and the function that registers them.
func (p *printer) handlers(f *jen.File) {
	for _, s := range sides {
		var declarations, registrations []jen.Code
		for _, m := range p.matrix.Methods {
			if !slices.ContainsFunc(m.Cells, func(c matrix.Cell) bool { return c.Live() && c.Sender == s.sender }) {
				continue
			}
			register := s.request
			if m.Result == "" {
				register = s.notification
			}
			declarations = append(declarations, p.signature(s, m))
			registrations = append(registrations, jen.Qual(gocode.DispatchPath, register).Call(jen.Id("to"), jen.Id(m.GoName), jen.Id("h").Dot(m.GoName)))
		}
		if declarations == nil {
			continue
		}
		gocode.Comment(f.Group, "A "+s.handler+" takes all that a "+string(s.sender)+" sends of this package's methods, so that none can be forgotten.")
		f.Type().Id(s.handler).Interface(declarations...)
		f.Line()
		gocode.Comment(f.Group, s.register+" has h take this package's methods. The table must have the rows of ["+p.target.Func+"].")
		f.Func().Id(s.register).Params(jen.Id("to").Op("*").Qual(gocode.DispatchPath, s.target), jen.Id("h").Id(s.handler)).Block(registrations...)
		f.Line()
	}
}

func (p *printer) signature(s side, m *matrix.Method) jen.Code {
	params := []jen.Code{jen.Id("ctx").Qual("context", "Context")}
	var results []jen.Code
	if s.sender == matrix.Client {
		params, results = append(params, jen.Id("call").Op("*").Qual(gocode.DispatchPath, "Call")), []jen.Code{jen.Error()}
	}
	if m.Result != "" {
		results = []jen.Code{p.valueType(m.Result), jen.Error()}
	}
	return jen.Id(m.GoName).Params(append(params, jen.Id("params").Add(p.valueType(m.Params)))...).Params(results...)
}

// identifier prints the constant by which the extension is declared.
func (p *printer) identifier(f *jen.File) {
	f.Comment("Extension is the identifier under which a peer declares this extension in its capabilities.")
	f.Const().Id("Extension").Op("=").Lit(p.matrix.Extension)
}
