package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const module = "github.com/mcpwire/mcpwire"

// listModules returns the API of the modules in the given folders, sorted.
func listModules(folders []string) (lines []string, err error) {
	for _, folder := range folders {
		cmd := exec.Command("go", "list", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "./...")
		cmd.Dir, cmd.Stderr = folder, os.Stderr
		listing, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("listing the packages in %s: %w", folder, err)
		}
		for line := range strings.Lines(string(listing)) {
			path, exportFile, _ := strings.Cut(strings.TrimSpace(line), " ")
			if isInternal(path) {
				continue
			}
			open := func(string) (io.ReadCloser, error) { return os.Open(exportFile) }
			pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
			if err != nil {
				return nil, err
			}
			lines = append(lines, describe(pkg)...)
		}
	}
	slices.Sort(lines)
	return lines, nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }
