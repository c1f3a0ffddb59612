package manual

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"
)

// A page is what the tests need of a Markdown file.
type page struct {
	links    []string
	anchors  map[string]bool
	snippets []string // the blocks of Go
}

var (
	fencePattern   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	spanPattern    = regexp.MustCompile("`[^`\n]*`")
	linkPattern    = regexp.MustCompile(`(?m)\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ +(.*)$`)
	notInAnchors   = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
)

func parsePage(text string) page {
	p := page{anchors: map[string]bool{}}
	for _, block := range fencePattern.FindAllStringSubmatch(text, -1) {
		if block[1] == "go" {
			p.snippets = append(p.snippets, block[2])
		}
	}
	prose := fencePattern.ReplaceAllString(text, "")
	for _, heading := range headingPattern.FindAllStringSubmatch(prose, -1) {
		p.addAnchor(heading[1])
	}
	for _, link := range linkPattern.FindAllStringSubmatch(spanPattern.ReplaceAllString(prose, ""), -1) {
		p.links = append(p.links, link[1]+link[2])
	}
	return p
}

// addAnchor names a heading as GitHub does.
func (p page) addAnchor(heading string) {
	base := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := base
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", base, n)
	}
	p.anchors[anchor] = true
}

func read(t *testing.T, root fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(root, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// readPages returns the Markdown files in root and under docs, by path.
func readPages(t *testing.T, root fs.FS) map[string]page {
	t.Helper()
	pages := map[string]page{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && !strings.HasPrefix(name+"/", "docs/") {
			return fs.SkipDir
		}
		if path.Ext(name) == ".md" {
			pages[name] = parsePage(read(t, root, name))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}
