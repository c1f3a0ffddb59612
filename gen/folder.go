package gen

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// packageName returns the name of the one package that c writes: its own, or
// that of the folder's Go files, or the folder's, or the fallback.
func (c Config) packageName(fallback string) (string, error) {
	name, file := packageIn(c.Out)
	if name != "" && c.Package != "" && name != c.Package {
		return "", badSetting("package", "%s is in package %s, so package %s beside it would not compile", file, name, c.Package)
	}
	absolute, _ := filepath.Abs(c.Out) // without a working folder, planning fails
	if folder := filepath.Base(absolute); token.IsIdentifier(folder) && folder != "_" {
		fallback = folder
	}
	return cmp.Or(c.Package, name, fallback), nil
}

// packageIn returns the package of dir's hand-written Go files and one of those
// files, or nothing.
func packageIn(dir string) (name, file string) {
	entries, _ := os.ReadDir(dir) // a missing folder has no files
	for _, entry := range entries {
		base := entry.Name()
		if !strings.HasSuffix(base, ".go") || strings.HasSuffix(base, "_test.go") || base[0] == '.' || base[0] == '_' {
			continue
		}
		file = filepath.Join(dir, base)
		f, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && !ast.IsGenerated(f) && !isIgnoredProgram(f) {
			return f.Name.Name, file
		}
	}
	return "", ""
}

// isIgnoredProgram recognises a file such as one with "//go:build ignore", which
// lies in a package's folder without being part of it.
func isIgnoredProgram(f *ast.File) bool {
	return f.Name.Name == "main" && slices.ContainsFunc(f.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
			words := strings.Fields(c.Text)
			return len(words) == 2 && words[0] == "//go:build" && slices.Contains([]string{"ignore", "generate", "tools"}, words[1])
		})
	})
}

// source says what a single package is made from. Runs that differ in it may not share a folder.
func (c Config) source() string {
	if file := cmp.Or(c.Tools, c.Contract, c.Extension); file != "" {
		return filepath.Base(file)
	}
	return "the protocol"
}
