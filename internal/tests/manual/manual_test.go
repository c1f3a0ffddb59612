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

func TestSnippetsComeFromExamples(t *testing.T) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for name, file := range map[string]string{
		"docs/authorization.md":    "ext/auth/oauth/example_test.go ext/auth/bearer/example_test.go examples/jwt/main.go",
		"docs/calling.md":          "transport/streamable/example_calling_test.go",
		"docs/custom-transport.md": "dispatch/example_serving_test.go",
		"docs/observability.md":    "dispatch/requestlog/requestlog_test.go contrib/otel/example_test.go dispatch/example_serving_test.go",
		"docs/serving.md":          "dispatch/example_serving_test.go dispatch/example_proxy_test.go",
		"docs/generate-tools.md":   "examples/tools/main.go examples/tools/main_test.go",
		"docs/go-sdk.md":           "compare/beside/example_test.go",
		"docs/skills.md":           "ext/skills/skillset/example_test.go",
		"docs/validate.md":         "schema/validate/example_test.go",
		"docs/sets.md":             "example_test.go toolset/example_test.go toolset/infer/example_test.go promptset/example_test.go resourceset/example_test.go",
		"docs/gateway.md":          "compare/wrapped/manual_test.go",
		"docs/headers.md":          "headers/example_test.go",
		"docs/tasks.md":            "toolset/example_task_test.go",
		"docs/production.md":       "contrib/redis/example_test.go",
	} {
		var source string
		for one := range strings.FieldsSeq(file) {
			source += squeeze(read(t, repository, one))
		}
		snippets := parsePage(read(t, repository, name)).snippets
		if len(snippets) == 0 {
			t.Errorf("%s has no Go", name)
		}
		for _, snippet := range snippets {
			if !strings.Contains(source, squeeze(snippet)) {
				t.Errorf("%s shows what %s lacks:\n%s", name, file, snippet)
			}
		}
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
