package gen

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/emit/emitrows"
	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/gen/internal/output"
)

// extend returns the extension that a file describes.
func (p *protocol) extend(file string) (*protocol, error) {
	name, data, err := readInput(file)
	if err != nil {
		return nil, err
	}
	inputs, err := load.Extension(name, data, p.inputs)
	if err != nil {
		return nil, err
	}
	types, err := model.Extend(inputs, p.types, emitrows.Core.Types)
	if err != nil {
		return nil, err
	}
	table, err := matrix.Extend(inputs, types, p.table)
	if err != nil {
		return nil, err
	}
	return &protocol{inputs, types, table}, nil
}

// addShipped adds ext/NAME for each schema/ext/NAME.json of mcpwire's own module.
func (p *protocol) addShipped(files output.Files, root string) error {
	dir := filepath.Join(root, "schema", "ext")
	entries, _ := os.ReadDir(dir) // without the folder there are none
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".json")
		if !ok || name == "errata" {
			continue
		}
		extension, err := p.extend(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		printed, err := extension.packageFiles(path.Join("ext", name), name)
		if err != nil {
			return err
		}
		maps.Copy(files, printed)
	}
	return nil
}
