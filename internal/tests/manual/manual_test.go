package manual

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var repository = os.DirFS("../../..")

func TestREADMEShowsHello(t *testing.T) {
	source := read(t, repository, "examples/hello/main.go")
	_, program, _ := strings.Cut(source, "\npackage main\n") // without the package's comment
	snippets := parsePage(read(t, repository, "README.md")).snippets
	if len(snippets) == 0 {
		t.Fatal("the README has no Go")
	}
	if diff := cmp.Diff("package main\n"+program, snippets[0]); diff != "" {
		t.Errorf("-examples/hello +README.md:\n%s", diff)
	}
}

// untestedGo returns the blocks of Go that are in no test, and in none of the example programs, which tests run.
func untestedGo(t *testing.T, root fs.FS) (faults []string) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var sources []string
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "bin" || name == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "examples/") && path.Base(name) == "main.go" {
			sources = append(sources, squeeze(read(t, root, name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, p := range readPages(t, root) {
		for _, snippet := range p.snippets {
			code := squeeze(snippet)
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, code) }) {
				faults = append(faults, name+":\n"+snippet)
			}
		}
	}
	return faults
}

func TestAllGoComesFromATest(t *testing.T) {
	for _, fault := range untestedGo(t, repository) {
		t.Error("no test or example has this, from " + fault)
	}
}

func TestUntestedGoIsFound(t *testing.T) {
	got := untestedGo(t, fstest.MapFS{
		"docs/a.md":          {Data: []byte("```go\na()\nb()\n```\n```go\nc()\n```\n```go\nd()\n```\n")},
		"a_test.go":          {Data: []byte("\ta()\n\tb()\n")},
		"examples/c/main.go": {Data: []byte("c()")},
		"d.go":               {Data: []byte("d()")},
	})
	if diff := cmp.Diff([]string{"docs/a.md:\nd()\n"}, got); diff != "" {
		t.Error(diff)
	}
}

// linkFaults returns the links that lead nowhere, and the pages under docs to which no other links.
func linkFaults(t *testing.T, root fs.FS) (faults []string) {
	pages, linked := readPages(t, root), map[string]bool{}
	for name, p := range pages {
		for _, link := range p.links {
			target, fault := follow(root, pages, name, link)
			if fault != "" {
				faults = append(faults, fmt.Sprintf("%s: %s: %s", name, link, fault))
			} else if target != name {
				linked[target] = true
			}
		}
	}
	for name := range pages {
		if strings.HasPrefix(name, "docs/") && !linked[name] {
			faults = append(faults, name+": no other page links to it")
		}
	}
	slices.Sort(faults)
	return faults
}

// follow returns the file to which a link on the named page leads, or "" if it leaves the repository.
func follow(root fs.FS, pages map[string]page, name, link string) (target, fault string) {
	address, err := url.Parse(link)
	if err != nil {
		return "", "not a URL"
	}
	if address.IsAbs() {
		return "", ""
	}
	if target = name; address.Path != "" {
		target = path.Join(path.Dir(name), address.Path)
	}
	if _, err := fs.Stat(root, target); err != nil {
		return "", "no such file"
	}
	if address.Fragment != "" && !pages[target].anchors[address.Fragment] {
		return "", "no such heading"
	}
	return target, ""
}

func TestLinks(t *testing.T) {
	for _, fault := range linkFaults(t, repository) {
		t.Error(fault)
	}
}

func TestLinkFaultsAreFound(t *testing.T) {
	got := linkFaults(t, fstest.MapFS{
		"README.md": {Data: []byte("[`a`](docs/a.md#the-x-mcpjson-file) [b](docs/a.md#code) [c](docs/c.md) " +
			"[d](https://example.com/d) `F[T](x)`\n\n[e]: docs/e.md\n")},
		"docs/a.md": {Data: []byte("# The `x-mcp.json` file\n## Twice\n## Twice\n[up](../README.md) [2](#twice-1)\n```sh\n# code\nF[T](x)\n```\n")},
		"docs/b.md": {Data: []byte("# B\n[itself](b.md#b)\n")},
	})
	want := []string{
		"README.md: docs/a.md#code: no such heading",
		"README.md: docs/c.md: no such file",
		"README.md: docs/e.md: no such file",
		"docs/b.md: no other page links to it",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
