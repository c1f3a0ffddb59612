package emitrows

import (
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// rows prints the function that declares everything in the matrix. Revisions
// are string literals, so that they need not be ones that package eras knows.
func (p *printer) rows(f *jen.File) {
	var changes []jen.Code
	for _, m := range p.matrix.Methods {
		for _, sender := range senders {
			for _, r := range cellRuns(m, sender, sameButForRevision) {
				changes = append(changes, p.rowSpec(m, r))
			}
		}
	}
	for _, a := range p.matrix.Additions {
		changes = append(changes, tables("ResultSpec").Add(gocode.Lines(fields{}.
			with("Revisions", revisions([]string{a.Revision})).text("Method", a.Method).with("Sender", sender(a.Sender)).
			with("Result", tables("Result").Values(p.result(a.Result, "").text("Extension", p.matrix.Extension)...))...)))
	}
	for _, e := range p.matrix.Errors {
		for _, c := range e.Codes {
			changes = append(changes, p.errorCode(e, c))
		}
	}
	for _, r := range p.matrix.Reserved {
		changes = append(changes, tables("ReservedCodes").Values(fields{}.
			text("Revision", r.Revision).with("Min", integer(r.Min)).with("Max", integer(r.Max))...))
	}
	for _, d := range p.matrix.Deprecations {
		changes = append(changes, tables("Deprecation").Values(fields{}.
			text("Feature", d.Feature).text("Since", d.Since).text("Advice", d.Advice)...))
	}
	gocode.Comment(f.Group, p.target.Func+" returns the rows and error codes of this package, for a table to be built from or changed by.")
	list := "Changes"
	if p.model.Core != nil {
		list = "ExtensionChanges"
	}
	f.Func().Id(p.target.Func).Params().Add(tables("Change")).Block(jen.Return(tables(list).Add(gocode.Lines(changes...))))
}

func sameButForRevision(a, b matrix.Cell) bool {
	a.Revision = b.Revision
	return reflect.DeepEqual(a, b)
}

func (p *printer) rowSpec(m *matrix.Method, r run[matrix.Cell]) jen.Code {
	c := r.value
	row := fields{}.with("Method", jen.Id(methodConstant(m))).with("Sender", sender(c.Sender)).
		with("Kind", tables(kindNames[c.Kind])).with("Status", tables(statusNames[c.Status])).
		text("Since", c.Since).text("Reason", c.Reason).text("Replacement", c.Replacement)
	if c.Live() {
		row = row.text("Definition", c.Definition).text("ResponseDefinition", c.ResponseDefinition).
			with("Params", p.typeOf(c.Params)).flag("ParamsRequired", c.ParamsRequired).
			capability("Capability", c.Capability).text("Extension", p.matrix.Extension).
			flag("ServerDeclares", p.matrix.DeclaredBy == matrix.Server).capability("Setting", c.Setting).text("Filter", c.Filter).
			flag("Paged", c.Paged).flag("Cacheable", c.Cacheable).text("NameFrom", c.NameFrom)
	}
	spec := fields{}.with("Revisions", revisions(r.revisions)).with("Row", tables("Row").Add(gocode.Lines(row...)))
	if len(c.Results) > 0 {
		var results []jen.Code
		for _, result := range c.Results {
			results = append(results, jen.Values(p.result(result, c.Params)...))
		}
		spec = spec.with("Results", jen.Index().Add(tables("Result"), gocode.Lines(results...)))
	}
	if c.NameFrom != "" {
		spec = spec.with("Name", p.reader(c.Params, c.NameFrom, jen.String(), jen.Lit(""), jen.Null()))
	}
	return tables("RowSpec").Add(gocode.Lines(spec...))
}

func (p *printer) result(r matrix.Result, params string) fields {
	result := fields{}.with("Type", p.typeOf(r.Type)).text("ShownBy", r.ShownBy).text("Tag", r.Tag).capability("Capability", r.Capability)
	if r.AskedBy != "" {
		result = result.with("Asked", p.reader(params, r.AskedBy, jen.Bool(), jen.False(), jen.Op("!=").Nil()))
	}
	return result
}

// reader prints a function that returns a member of the params, followed by
// suffix, or else the fallback. For a union it looks at each arm.
func (p *printer) reader(params, member string, returns, fallback, suffix jen.Code) jen.Code {
	structs := []string{params}
	if t := p.model.Type(params); t.Kind == model.Union {
		structs = nil
		for _, arm := range t.Arms {
			structs = append(structs, arm.Type)
		}
	}
	return jen.Func().Params(jen.Id("params").Qual(gocode.CodecPath, "Value")).Add(returns).BlockFunc(func(g *jen.Group) {
		for _, name := range structs {
			if m := p.model.Type(name).Member(member); m != nil {
				g.If(
					jen.List(jen.Id("p"), jen.Id("_")).Op(":=").Id("params").Assert(p.valueType(name)),
					jen.Id("p").Op("!=").Nil(),
				).Block(jen.Return(jen.Id("p").Dot(m.GoName).Add(suffix)))
			}
		}
		g.Return(fallback)
	})
}

func (p *printer) errorCode(e matrix.Error, c matrix.Code) jen.Code {
	code := fields{}.text("Name", e.GoName).text("Revision", c.Revision).with("Code", integer(c.Code)).
		text("Definition", c.Definition).flag("WholeResponse", c.Response).flag("DataRequired", c.DataRequired)
	if c.Data != "" {
		code = code.with("Data", p.typeOf(c.Data))
	}
	return tables("ErrorCode").Values(code...)
}

func (p *printer) typeOf(name string) jen.Code {
	t := p.model.Type(name)
	decode := gocode.RT("New").Types(p.declared(t, t.GoName))
	if t.Kind == model.Union {
		decode = p.declared(t, "DecodeWire"+t.GoName)
	}
	return tables("TypeOf").Call(jen.Lit(strings.TrimPrefix(t.Name, load.CorePrefix)), decode)
}

func revisions(list []string) jen.Code {
	return jen.Index().Qual(gocode.ErasPath, "Revision").ValuesFunc(func(g *jen.Group) {
		for _, r := range list {
			g.Lit(r)
		}
	})
}

func sender(s matrix.Sender) jen.Code { return tables(senderNames[s]) }

// The names that package tables has for the matrix's values.
var (
	senderNames = map[matrix.Sender]string{matrix.Client: "Client", matrix.Server: "Server"}
	kindNames   = map[matrix.Kind]string{matrix.Request: "KindRequest", matrix.Notification: "KindNotification", matrix.InputRequest: "KindInputRequest"}
	statusNames = map[matrix.Status]string{matrix.Active: "Active", matrix.Deprecated: "Deprecated", matrix.Removed: "Removed"}
)

// fields is a struct literal's fields, in order and without those that are zero.
type fields []jen.Code

func (f fields) with(name string, value jen.Code) fields {
	return append(f, jen.Id(name).Op(":").Add(value))
}

func (f fields) text(name, value string) fields {
	if value == "" {
		return f
	}
	return f.with(name, jen.Lit(value))
}

func (f fields) flag(name string, set bool) fields {
	if !set {
		return f
	}
	return f.with(name, jen.True())
}

func (f fields) capability(name string, c matrix.Capability) fields {
	if c.Path == "" {
		return f
	}
	return f.with(name, tables("Capability").Values(fields{}.with("Owner", sender(c.Owner)).text("Path", c.Path)...))
}
