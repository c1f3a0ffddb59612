package schema

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed ext/*.json
var extensionFiles embed.FS

// Extensions returns the names of the packages under ext, sorted.
func Extensions() []string {
	names, _ := fs.Glob(extensionFiles, "ext/*.json") // it fails only on a malformed pattern
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".json")
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "errata" })
}

// ExtensionSource returns the file from which one of [Extensions] is generated.
// It is a JSON Schema in which the reference "mcp:Name" means a definition of
// the core protocol. The caller owns the bytes.
func ExtensionSource(name string) ([]byte, error) {
	if known := Extensions(); !slices.Contains(known, name) {
		return nil, fmt.Errorf("unknown extension %q: want one of %s", name, strings.Join(known, ", "))
	}
	return extensionFiles.ReadFile("ext/" + name + ".json")
}
