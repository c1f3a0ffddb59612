package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/output"
)

const toolsDefinitionsFile = "tools_definitions_gen.go"

func emitFiles(m *toolModel, pkg string) (output.Files, error) {
	printers := map[string]func(*jen.File, *toolModel){
		"tools_gen.go": emitEntries, "tools_types_gen.go": emitTypes, "tools_codec_gen.go": emitCodec, toolsDefinitionsFile: emitDefinitions,
	}
	if m.isContract {
		printers = map[string]func(*jen.File, *toolModel){
			"contract_gen.go": emitEntries, "types_gen.go": emitTypes, "codec_gen.go": emitCodec, "definitions_gen.go": emitDefinitions, recordFile: emitRecord,
		}
	}
	files := output.Files{}
	for name, print := range printers {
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

func (e *entry) definitionName() *jen.Statement { return jen.Id("definitionOf" + e.variable) }

func emitDefinitions(f *jen.File, m *toolModel) {
	for _, e := range m.entries {
		var text bytes.Buffer
		_ = json.Indent(&text, e.json.Source(), "", "\t") // it was read as JSON
		f.Const().Add(e.definitionName()).Op("=").Add(gocode.Literal(text.String()))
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
