package tools

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/internal/contractfile"
)

// A setAPI is how generated code uses the package that serves a kind of entry.
type setAPI struct {
	importPath, define string
	result             string // of a handler, in mcptypes
	use                string // ends the variable's comment
}

var setAPIs = map[contractfile.Kind]setAPI{
	contractfile.Tool:     {gocode.ToolsetPath, "Define", "CallToolResult", "call it with Call"},
	contractfile.Prompt:   {gocode.PromptsetPath, "Define", "GetPromptResult", "fetch it with Get"},
	contractfile.Resource: {gocode.ResourcesetPath, "Define", "ReadResourceResult", "read it with Read"},
	contractfile.Template: {gocode.ResourcesetPath, "DefineTemplate", "ReadResourceResult", "read from it with Read"},
}

// setFields are the fields of Sets.
var setFields = []struct{ name, importPath string }{
	{"Tools", gocode.ToolsetPath}, {"Prompts", gocode.PromptsetPath}, {"Resources", gocode.ResourcesetPath},
}

var callByLines = jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}

func emitEntries(f *jen.File, m *toolModel) {
	handlers := map[string][]jen.Code{} // by import path
	for _, e := range m.entries {
		api := setAPIs[e.kind]
		var types []jen.Code
		if e.input != nil {
			types = append(types, typeName(e.input))
		}
		if e.kind == contractfile.Tool {
			types = append(types, e.resultType())
		}
		comment(f.Group, e.variable+" is the "+string(e.kind)+" "+strconv.Quote(e.key())+". Serve it with Handle, and "+api.use+".", e.json.Find("description").Text())
		f.Var().Id(e.variable).Op("=").Qual(api.importPath, api.define).Types(types...).Call(e.definitionName()).Line()
		handlers[api.importPath] = append(handlers[api.importPath], jen.Id(e.variable).Dot("Handle").Call(jen.Id("h").Dot(e.method)))
	}
	emitHandler(f, m)
	tools := handlers[gocode.ToolsetPath]
	newSet := jen.Qual(gocode.ToolsetPath, "New").Custom(callByLines, tools...)
	if m.isContract {
		emitRegister(f, handlers)
		newSet = jen.Qual(gocode.ToolsetPath, "New").Call(entriesOf("Tools"))
	}
	if tools != nil || !m.isContract {
		comment(f.Group, "NewSet returns all the tools, in the order of their file, served by h.")
		f.Func().Id("NewSet").Params(jen.Id("h").Id("Handler")).Params(jen.Op("*").Qual(gocode.ToolsetPath, "Set"), jen.Error()).Block(jen.Return(newSet)).Line()
	}
	for _, set := range setFields {
		if entries, list := handlers[set.importPath], jen.Index().Qual(set.importPath, "Entry"); entries != nil && m.isContract {
			f.Func().Id("served" + set.name).Params(jen.Id("h").Id("Handler")).Add(list).Block(jen.Return(jen.Add(list, gocode.Lines(entries...)))).Line()
		}
	}
}

// entriesOf passes the entries for a field of Sets to a variadic function.
func entriesOf(field string) *jen.Statement {
	return jen.Id("served" + field).Call(jen.Id("h")).Op("...")
}

func (e *entry) resultType() *jen.Statement {
	if e.output == nil {
		return jen.Op("*").Qual(gocode.TypesPath, setAPIs[e.kind].result)
	}
	return heldType(e.output, e.output.holder())
}

func emitHandler(f *jen.File, m *toolModel) {
	if m.isContract {
		comment(f.Group, "Handler serves the whole contract, so that an entry without a handler does not compile.")
	} else {
		comment(f.Group, "Handler serves every tool, so that one without a handler does not compile.")
	}
	f.Type().Id("Handler").InterfaceFunc(func(g *jen.Group) {
		for i, e := range m.entries {
			if i > 0 && m.entries[i-1].kind != e.kind {
				g.Line()
			}
			params := []jen.Code{jen.Id("ctx").Qual("context", "Context"), jen.Id("call").Op("*").Qual(gocode.DispatchPath, "Call")}
			if e.kind == contractfile.Template {
				params = append(params, jen.Id("vars").Add(typeName(e.input)))
			} else if e.input != nil {
				params = append(params, jen.Id("args").Add(typeName(e.input)))
			}
			g.Id(e.method).Params(params...).Params(e.resultType(), jen.Error())
		}
	}).Line()
}

func emitRegister(f *jen.File, handlers map[string][]jen.Code) {
	var fields, values []jen.Code
	for _, set := range setFields {
		if handlers[set.importPath] != nil {
			fields = append(fields, jen.Id(set.name).Op("*").Qual(set.importPath, "Set"))
			values = append(values, jen.Id(set.name).Op(":").Qual(set.importPath, "Register").Call(jen.Id("r"), entriesOf(set.name)))
		}
	}
	comment(f.Group, "Sets are what Register serves. Use them to add, replace, remove or hide entries.")
	f.Type().Id("Sets").Struct(fields...).Line()
	comment(f.Group, "Register has r serve the contract with h.")
	f.Func().Id("Register").Params(jen.Id("r").Op("*").Qual(gocode.DispatchPath, "Router"), jen.Id("h").Id("Handler")).Id("Sets").
		Block(jen.Return(jen.Id("Sets").Add(gocode.Lines(values...)))).Line()
}
