// Package emitfeatures prints the generated part of package internal/protocol/features.
package emitfeatures

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/features"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// Lists returns the Go source that declares the features of a model.
func Lists(fs *features.Features, m *model.Model) ([]byte, error) {
	f := gocode.NewFile("", "features")
	f.Comment("The reserved keys of _meta.")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, key := range fs.MetaKeys {
			g.Id("Key" + key.GoName).Op("=").Lit(key.Name)
		}
	})
	list(f, "Flags", "are the capabilities that are booleans. The others are objects.", jen.Id("Capability"), fs.Flags, capability)
	list(f, "ParamsNeeds", "are in the order in which they apply.", jen.Id("ParamsNeed"), fs.Needs, need)
	list(f, "Changes", "are those of the core protocol.", jen.Id("Change"), fs.Changes, change)
	list(f, "Inputs", "are the input requests of every revision.", jen.Id("Input"), fs.Inputs, func(in features.Input) jen.Code { return input(in, m) })
	list(f, "Lists", "are those of the core and then of the extensions, oldest first.", jen.Id("List"), fs.Lists, func(l features.List) jen.Code {
		return jen.Values(jen.Lit(l.Method), jen.Lit(l.Items), jen.Lit(l.Extension))
	})
	list(f, "Marks", "are in the order in which they apply.", jen.Id("Mark"), fs.Marks, func(mark features.Mark) jen.Code {
		return jen.Values(jen.Index().String().Add(texts(mark.Members)), jen.Lit(mark.Method), sender(mark.Sender))
	})
	list(f, "ModernCodes", "are the error codes that no legacy revision has.", jen.Int64(), fs.ModernCodes, func(name string) jen.Code {
		return jen.Qual(gocode.TablesPath, "Code"+name)
	})
	list(f, "ModernResultPaths", "lead to what a modern result may have and a legacy one may not.", jen.Index().String(), fs.ModernResult, texts)
	f.Comment("ClearModernMeta clears the keys that no legacy revision has.")
	f.Func().Id("ClearModernMeta").Params(jen.Id("meta").Op("*").Add(core("RequestMetaObject"))).BlockFunc(func(g *jen.Group) {
		for _, key := range fs.ModernRequestMeta {
			g.Id("meta").Dot(key.GoName).Op("=").Nil()
		}
	})
	return gocode.Render(f)
}

func list[T any](f *jen.File, name, doc string, elem jen.Code, items []T, print func(T) jen.Code) {
	var lines []jen.Code
	for _, item := range items {
		lines = append(lines, print(item))
	}
	f.Comment(name + " " + doc)
	f.Var().Id(name).Op("=").Index().Add(elem, gocode.Lines(lines...))
}

func core(name string) *jen.Statement { return jen.Qual(gocode.TypesPath, name) }

func keyed(key string, value ...jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value...) }

func sender(s matrix.Sender) jen.Code {
	return jen.Qual(gocode.TablesPath, strings.ToUpper(string(s[:1]))+string(s[1:]))
}

func texts(list []string) jen.Code {
	return jen.ValuesFunc(func(g *jen.Group) {
		for _, text := range list {
			g.Lit(text)
		}
	})
}

func capability(c matrix.Capability) jen.Code {
	return jen.Values(keyed("Owner", sender(c.Owner)), keyed("Path", jen.Lit(c.Path)))
}

func need(n features.Need) jen.Code {
	fields := []jen.Code{
		keyed("Method", jen.Lit(n.Method)), keyed("Member", jen.Lit(n.Member)), keyed("Since", jen.Lit(n.Since)),
		keyed("Capability", jen.Id("Capability"), capability(n.Capability)),
	}
	if n.Is != "" {
		fields = append(fields, keyed("is", jen.Lit(n.Is)), keyed("isDefault", jen.Lit(n.Default)))
	}
	if n.IfDeclared.Path != "" {
		fields = append(fields, keyed("ifDeclared", jen.Id("Capability"), capability(n.IfDeclared)))
	}
	return gocode.Lines(fields...)
}

func change(c features.Change) jen.Code {
	if c.Member.Expr.Kind != model.Bool {
		return jen.Values(jen.Lit(c.Method), jen.Nil())
	}
	return jen.Values(jen.Lit(c.Method), jen.Func().Params(jen.Id("f").Op("*").Add(core("SubscriptionFilter"))).Op("**").Bool().
		Add(gocode.OneLine(jen.Return(jen.Op("&").Id("f").Dot(c.Member.GoName)))))
}

func input(in features.Input, m *model.Model) jen.Code {
	t := m.Type(in.Params.Expr.Name)
	params, field := jen.Op("*").Add(core(t.GoName)), jen.Id("r").Dot(in.Params.GoName)
	usable, value, split := jen.Id("ok"), jen.Id("p"), field
	switch {
	case t.Kind == model.Union:
		params = core(t.GoName)
	case in.Params.Plain:
		usable, value, split = jen.Id("ok").Op("&&").Id("p").Op("!=").Nil(), jen.Op("*").Id("p"), jen.Op("&").Add(field)
	default: // a handler is never given nil params
		split = jen.Qual("cmp", "Or").Call(field, jen.New(core(t.GoName)))
	}
	codecValue := jen.Qual(gocode.CodecPath, "Value")
	return gocode.Lines(
		keyed("Method", jen.Lit(in.Method)),
		keyed("wrap", jen.Func().Params(jen.Id("params").Add(codecValue)).Add(core("InputRequest")).Block(
			jen.If(jen.List(jen.Id("p"), jen.Id("ok")).Op(":=").Id("params").Assert(params), usable).
				Block(jen.Return(jen.Op("&").Add(core(in.Arm.GoName)).Values(keyed(in.Params.GoName, value)))),
			jen.Return(jen.Nil()),
		)),
		keyed("unwrap", jen.Func().Params(jen.Id("request").Add(core("InputRequest"))).Params(codecValue, jen.Bool()).Block(
			jen.If(jen.List(jen.Id("r"), jen.Id("_")).Op(":=").Id("request").Assert(jen.Op("*").Add(core(in.Arm.GoName))), jen.Id("r").Op("!=").Nil()).
				Block(jen.Return(split, jen.True())),
			jen.Return(jen.Nil(), jen.False()),
		)),
	)
}
