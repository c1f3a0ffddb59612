package protocol

import (
	"errors"
	"path"

	"github.com/mcpwire/mcpwire/gen/internal/emit/emiteras"
	"github.com/mcpwire/mcpwire/gen/internal/emit/emitfeatures"
	"github.com/mcpwire/mcpwire/gen/internal/emit/emitrows"
	"github.com/mcpwire/mcpwire/gen/internal/emit/emittypes"
	"github.com/mcpwire/mcpwire/gen/internal/features"
	"github.com/mcpwire/mcpwire/gen/internal/output"
	"github.com/mcpwire/mcpwire/schema"
)

// AddPackage adds the types and the rows, as one package in dir.
func (p *Protocol) AddPackage(files output.Files, dir, name string) error {
	if err := p.addRows(files, dir, emitrows.Target{Package: name, Func: "Rows"}); err != nil {
		return err
	}
	return p.addTypes(files, dir, name)
}

// AddTypesAndDocs adds mcptypes/ and docs/methods.md.
func (p *Protocol) AddTypesAndDocs(files output.Files) error {
	files["docs/methods.md"] = emitrows.Markdown(p.Table)
	return p.addTypes(files, "mcptypes", "mcptypes")
}

// AddModule adds every generated file of mcpwire's own module.
func (p *Protocol) AddModule(files output.Files) error {
	var extensions []features.Source
	for _, name := range schema.Extensions() {
		extension, err := p.addExtension(files, name)
		if err != nil {
			return err
		}
		extensions = append(extensions, features.Source{Types: extension.Types, Table: extension.Table})
	}
	found, err := features.Build(p.Inputs, features.Source{Types: p.Types, Table: p.Table}, extensions)
	if err != nil {
		return err
	}
	var featuresErr, erasErr error
	files["internal/protocol/features/lists_gen.go"], featuresErr = emitfeatures.Lists(found, p.Types)
	files["eras/revisions_gen.go"], erasErr = emiteras.Revisions(p.Types.Revisions, p.Inputs.Facts.ModernSince)
	return errors.Join(featuresErr, erasErr, p.AddTypesAndDocs(files), p.addRows(files, "tables", emitrows.Core))
}

func (p *Protocol) addExtension(files output.Files, name string) (*Protocol, error) {
	data, err := schema.ExtensionSource(name)
	if err != nil {
		return nil, err
	}
	extension, err := p.Extend("schema/ext/"+name+".json", data)
	if err != nil {
		return nil, err
	}
	return extension, extension.AddPackage(files, path.Join("ext", name), name)
}

func (p *Protocol) addRows(files output.Files, dir string, target emitrows.Target) error {
	rows, err := emitrows.Files(p.Table, p.Types, target)
	for name, content := range rows {
		files[path.Join(dir, name)] = content
	}
	return err
}

func (p *Protocol) addTypes(files output.Files, dir, name string) error {
	// The package never imports itself, so its path only has to differ from its imports'.
	printed, err := emittypes.Types(p.Types, emittypes.Package{Path: "./" + name, Name: name})
	for _, file := range printed {
		files[path.Join(dir, file.Name)] = file.Content
	}
	return err
}
