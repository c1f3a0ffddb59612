package protocol

import (
	"errors"
	"path"

	"github.com/mcpwire/mcpwire/gen/internal/emit/emiteras"
	"github.com/mcpwire/mcpwire/gen/internal/emit/emitrows"
	"github.com/mcpwire/mcpwire/gen/internal/emit/emittypes"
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
	revisions, err := emiteras.Revisions(p.Types.Revisions, p.Inputs.Facts.ModernSince)
	files["eras/revisions_gen.go"] = revisions
	errs := []error{err, p.AddTypesAndDocs(files), p.addRows(files, "tables", emitrows.Core)}
	for _, name := range schema.Extensions() {
		errs = append(errs, p.addExtension(files, name))
	}
	return errors.Join(errs...)
}

func (p *Protocol) addExtension(files output.Files, name string) error {
	data, err := schema.ExtensionSource(name)
	if err != nil {
		return err
	}
	extension, err := p.Extend("schema/ext/"+name+".json", data)
	if err != nil {
		return err
	}
	return extension.AddPackage(files, path.Join("ext", name), name)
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
