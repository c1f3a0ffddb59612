package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/output"
)

func emitFiles(m *toolModel, pkg string) (output.Files, error) {
	files := output.Files{}
	for name, print := range map[string]func(*jen.File, *toolModel){
		"tools_gen.go":             emitTools,
		"tools_types_gen.go":       emitTypes,
		"tools_codec_gen.go":       emitCodec,
		"tools_definitions_gen.go": emitDefinitions,
	} {
		f := gocode.NewFile("", pkg)
		print(f, m)
		content, err := gocode.Render(f)
		if err != nil {
			return nil, fmt.Errorf("printing %s: %w", name, err)
		}
		files[name] = content
	}
	return files, nil
}

func emitTools(f *jen.File, m *toolModel) {
	var handlers []jen.Code
	for _, t := range m.tools {
		comment(f.Group, t.goName+" is the tool "+strconv.Quote(t.name)+". Serve it with Handle, and call it with Call.", t.json.Find("description").Text())
		f.Var().Id(t.goName).Op("=").Qual(gocode.ToolsetPath, "Define").Types(typeName(t.input), t.outputType()).Call(t.definitionName())
		f.Line()
		handlers = append(handlers, jen.Id(t.goName).Dot("Handle").Call(jen.Id("h").Dot(t.methodName())))
	}
	comment(f.Group, "Handler serves every tool, so that one without a handler does not compile.")
	f.Type().Id("Handler").InterfaceFunc(func(g *jen.Group) {
		for _, t := range m.tools {
			g.Id(t.methodName()).
				Params(jen.Id("ctx").Qual("context", "Context"), jen.Id("call").Op("*").Qual(gocode.DispatchPath, "Call"), jen.Id("args").Add(typeName(t.input))).
				Params(t.outputType(), jen.Error())
		}
	})
	f.Line()
	comment(f.Group, "NewSet returns all the tools, in the order of their file, served by h.")
	f.Func().Id("NewSet").Params(jen.Id("h").Id("Handler")).Params(jen.Op("*").Qual(gocode.ToolsetPath, "Set"), jen.Error()).Block(
		jen.Return(jen.Qual(gocode.ToolsetPath, "New").Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, handlers...)))
}

// methodName avoids the names to which go vet ties a signature.
func (t *tool) methodName() string {
	switch t.goName {
	case "GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "ReadByte", "ReadRune",
		"UnmarshalJSON", "UnmarshalXML", "UnreadByte", "UnreadRune", "WriteByte":
		return t.goName + "_"
	}
	return t.goName
}

func (t *tool) outputType() *jen.Statement {
	if t.output == nil {
		return jen.Op("*").Qual(gocode.TypesPath, "CallToolResult")
	}
	return heldType(t.output, t.output.holder())
}

func (t *tool) definitionName() *jen.Statement { return jen.Id("definitionOf" + t.goName) }

func emitDefinitions(f *jen.File, m *toolModel) {
	for _, t := range m.tools {
		var text bytes.Buffer
		_ = json.Indent(&text, t.json.Source(), "", "\t") // it was read as JSON
		f.Const().Add(t.definitionName()).Op("=").Add(gocode.Literal(text.String()))
		f.Line()
	}
}

// comment writes a summary, and then an author's text with its paragraphs. None
// of those may open with the word that makes linters warn of every use.
func comment(g *jen.Group, summary string, prose ...string) {
	paragraphs := []string{summary}
	for _, text := range prose {
		for line := range strings.Lines(text) {
			paragraphs = append(paragraphs, strings.ReplaceAll(line, "Deprecated:", "Deprecated -"))
		}
	}
	gocode.Comment(g, paragraphs...)
}
