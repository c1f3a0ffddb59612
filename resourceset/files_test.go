package resourceset_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/tables"
)

// countingFS counts the folders that are read.
type countingFS struct {
	fstest.MapFS
	folders int
}

func (f *countingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	f.folders++
	return f.MapFS.ReadDir(name)
}

func listURIs(t *testing.T, c *dispatch.Client) (uris []string) {
	t.Helper()
	for page, err := range dispatch.Pages(t.Context(), c, tables.ListResources, nil) {
		if err != nil {
			t.Fatal(err)
		}
		for _, resource := range page.Resources {
			uris = append(uris, resource.URI)
		}
	}
	return uris
}

func TestFiles(t *testing.T) {
	fsys := fstest.MapFS{"a.md": {Data: []byte("# A")}, "a/b.png": {Data: []byte{0xff}}, "big": {Data: make([]byte, 10<<20+1)}}
	for _, name := range []string{"a b?#%é", "a0", "a/c/d", "fixed", ".env", ".git/config", "private/key"} {
		fsys[name] = new(fstest.MapFile)
	}
	want := []string{"d:///a%20b%3F%23%25%C3%A9", "d:///a.md", "d:///a/b.png", "d:///a/c/d", "d:///a0", "d:///big", "d:///fixed"}
	for size := range len(want) + 1 {
		router, set := serve(t, dispatch.Config{PageSize: size}, resourceset.FS("d:///", "docs", "", fsys), resourceset.Fixed("d:///fixed", "n", "", "mine"))
		set.VisibleIf(func(_ context.Context, _ *dispatch.Call, uri string) bool {
			return !strings.HasPrefix(uri, "d:///private/")
		})
		c := dial(t, router)
		got := listURIs(t, c)
		if size == 0 {
			got = append(got[1:], got[0]) // the fixed resource comes first
		}
		if !slices.Equal(got, want) {
			t.Errorf("in pages of %d: got %q", size, got)
		}
		if size > 0 {
			continue
		}
		wantIn(t, shown(dispatch.Do(t.Context(), c, tables.ListResources, nil)), `{"name":"a.md","uri":"d:///a.md","mimeType":"text/markdown","size":3}`)
		wantIn(t, read(t, c, want[0]), `"text":""`)
		wantIn(t, read(t, c, "d:///a.md"), `"text":"# A","uri":"d:///a.md","mimeType":"text/markdown"`)
		wantIn(t, read(t, c, "d:///a/b.png"), `"blob":"/w==","uri":"d:///a/b.png","mimeType":"image/png"`)
		wantIn(t, read(t, c, "d:///fixed"), "mine")
		wantIn(t, read(t, c, "d:///big"), "larger than the limit")
		for _, name := range []string{"", "a", "a/", "A.md", "a.md/", "/a.md", "a/../a.md", ".env", ".git/config", "private/key", "private%2Fkey", "%70rivate/key"} {
			wantIn(t, read(t, c, "d:///"+name), "there is no resource")
		}
		for typed, want := range map[string]string{"": `["a b?#%é","a.md","a/","a0","big"]`, "a/c": `["a/c/"]`, "private/": "[]", ".git/": "[]", "../": "[]"} {
			wantIn(t, complete(t, c, "d:///{+path}", "path", typed), `"values":`+want)
		}
	}
}

func TestFilesOnDiskAreLiveAndLinksAreNotFollowed(t *testing.T) {
	outside, root := t.TempDir(), t.TempDir()
	router, _ := serve(t, dispatch.Config{}, resourceset.FS("file:///", "files", "", os.DirFS(root)))
	if err := errors.Join(os.WriteFile(filepath.Join(outside, "other"), nil, 0o600), os.WriteFile(filepath.Join(root, "new"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.Symlink(outside, filepath.Join(root, "folder")), os.Symlink(filepath.Join(outside, "other"), filepath.Join(root, "file"))); err != nil {
		t.Skip(err)
	}
	c := dial(t, router)
	wantIn(t, fmt.Sprint(listURIs(t, c)), "[file:///new]")
	wantIn(t, read(t, c, "file:///file"), "there is no resource")
	wantIn(t, read(t, c, "file:///folder/other"), "there is no resource")
}

func TestAPageReadsOnlyItsFolders(t *testing.T) {
	const folders = 50
	fsys := &countingFS{MapFS: fstest.MapFS{}}
	for i := range folders {
		fsys.MapFS[fmt.Sprint(i, "/file")] = new(fstest.MapFile)
	}
	router, _ := serve(t, dispatch.Config{PageSize: 1}, resourceset.FS("d:", "docs", "", fsys))
	if got := listURIs(t, dial(t, router)); len(got) != folders || fsys.folders > 4*folders {
		t.Errorf("got %d files for %d reads of a folder", len(got), fsys.folders)
	}
}
