package gen

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/emit/emiteras"
	"github.com/mcpwire/mcpwire/gen/internal/emit/emitrows"
	"github.com/mcpwire/mcpwire/gen/internal/emit/emittypes"
	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/output"
)

// files prints everything that belongs in c.Out.
func (p *protocol) files(c Config) (output.Files, error) {
	files := output.Files{}
	if c.Package != "" {
		return p.packageFiles(".", c.Package)
	}
	if err := p.addTypes(files, "mcptypes", "mcptypes"); err != nil {
		return nil, err
	}
	files["docs/methods.md"] = emitrows.Markdown(p.table)
	if !isOwnModule(c.Out) {
		return files, nil
	}
	return files, errors.Join(p.addCore(files), p.addShipped(files, c.Out))
}

// packageFiles prints the types and the rows as one package in dir.
func (p *protocol) packageFiles(dir, name string) (output.Files, error) {
	files := output.Files{}
	rows, err := emitrows.Files(p.table, p.types, emitrows.Target{Package: name, Func: "Rows"})
	if err != nil {
		return nil, err
	}
	for file, content := range rows {
		files[path.Join(dir, file)] = content
	}
	return files, p.addTypes(files, dir, name)
}

// addCore adds the files that compile only beside mcpwire's hand-written ones.
func (p *protocol) addCore(files output.Files) error {
	rows, err := emitrows.Files(p.table, p.types, emitrows.Core)
	if err != nil {
		return err
	}
	for name, content := range rows {
		files[path.Join("tables", name)] = content
	}
	files["eras/revisions_gen.go"], err = emiteras.Revisions(p.types.Revisions, p.inputs.Facts.ModernSince)
	return err
}

func (p *protocol) addTypes(files output.Files, dir, name string) error {
	// The package never imports itself, so its path only has to differ from its imports'.
	printed, err := emittypes.Types(p.types, emittypes.Package{Path: "./" + name, Name: name})
	for _, file := range printed {
		files[path.Join(dir, file.Name)] = file.Content
	}
	return err
}

// isOwnModule reports whether dir is the root of mcpwire's module.
func isOwnModule(dir string) bool {
	content, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // without one, it is not
	for line := range strings.Lines(string(content)) {
		if slices.Equal(strings.Fields(line), []string{"module", gocode.Module}) {
			return true
		}
	}
	return false
}
