// Package output is the generator's last stage: it brings a folder up to date,
// wholly or not at all, and touches no file that the generator did not write.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files holds generated content by its slash-separated path in the output folder.
type Files map[string][]byte

// A Change is one file to write or delete.
type Change struct {
	Path string
	Old  []byte // nil if the file is missing
	New  []byte // nil if the file is no longer generated
}

// Plan compares dir with files and returns the changes that would make them
// agree, sorted by path. A generated file that files lacks is to be deleted
// if it lies beside one that files has and shares its extension, and so is the
// temporary file of a run that was killed. Plan writes nothing.
func Plan(dir string, files Files) ([]Change, error) {
	var changes []Change
	wanted := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !filepath.IsLocal(name) || !IsGenerated(files[name]) {
			return nil, fmt.Errorf("%s: a generated file must lie inside the output folder and open with %q", name, Header)
		}
		path := filepath.Join(dir, name)
		old, err := readReplaceable(path)
		if err != nil {
			return nil, err
		}
		// Git may have checked the file out with CRLF.
		if !bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), files[name]) {
			changes = append(changes, Change{path, old, files[name]})
		}
		wanted[path] = true
	}
	stale, err := staleFiles(wanted)
	if err != nil {
		return nil, err
	}
	changes = append(changes, stale...)
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, checkSources(changes, files)
}

// readReplaceable returns a generated file's content, or nil if there is no file.
func readReplaceable(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !IsGenerated(content):
		return nil, fmt.Errorf("%s: will not overwrite a file that mcpwire did not generate; move it, or choose another output folder", path)
	}
	return content, nil
}

func staleFiles(wanted map[string]bool) ([]Change, error) {
	extensions := map[string][]string{}
	for path := range wanted {
		extensions[filepath.Dir(path)] = append(extensions[filepath.Dir(path)], filepath.Ext(path))
	}
	var stale []Change
	for _, dir := range slices.Sorted(maps.Keys(extensions)) {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if isTemporary(entry.Name()) {
				stale = append(stale, Change{Path: path, Old: []byte{}})
			}
			if wanted[path] || !entry.Type().IsRegular() || !slices.Contains(extensions[dir], filepath.Ext(path)) {
				continue
			}
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			if IsGenerated(content) {
				stale = append(stale, Change{Path: path, Old: content})
			}
		}
	}
	return stale, nil
}
