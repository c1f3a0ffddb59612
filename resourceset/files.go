package resourceset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// maxFileBytes is the size of the largest file that [FS] reads. Even escaped as
// JSON, it fits in a frame of the default size.
const maxFileBytes = 10 << 20

const pathVariable = "path"

// FS returns the files of fsys as resources, each with its path after a prefix such as
// "file:///" or "docs://manual/". They are listed and read as they are at each request.
// The entry is also a template, the prefix with "{+path}", whose paths are completed.
//
// Only regular files of up to 10 MiB are served: no symbolic link, and nothing whose
// name or folder begins with a dot. A file is text if it is UTF-8, and else binary data.
// For a folder on disk use [os.Root.FS], which also holds against links made meanwhile.
func FS(prefix, name, description string, fsys fs.FS) Entry {
	f := &files{prefix, fsys}
	e := Func(prefix+"{+"+pathVariable+"}", name, description, f.read)
	e.entry.Value.files = f
	if fsys == nil {
		return Entry{entry: e.entry.Fail("a nil fs.FS")}
	}
	return e
}

type files struct {
	prefix string
	fsys   fs.FS
}

func (f *files) uri(name string) string { return f.prefix + (&url.URL{Path: name}).EscapedPath() }

// A child is a file or folder that may be served.
type child struct {
	fs.DirEntry
	path string // from the root; a folder's ends in a slash
	key  string // of its URI
}

// children returns those of a folder, whose path is "" or ends in a slash, in the order of their keys.
func (f *files) children(folder string) (children []child, _ error) {
	entries, err := fs.ReadDir(f.fsys, cmp.Or(strings.TrimSuffix(folder, "/"), "."))
	if folder != "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)) {
		return nil, nil // one closed folder must not fail a whole list
	}
	for _, e := range entries {
		name := folder + e.Name()
		if e.IsDir() {
			name += "/"
		}
		if (e.IsDir() || e.Type().IsRegular()) && !strings.HasPrefix(e.Name(), ".") && utf8.ValidString(name) {
			children = append(children, child{e, name, dispatch.URIKey(f.uri(name))})
		}
	}
	slices.SortFunc(children, func(a, b child) int { return cmp.Compare(a.key, b.key) })
	return children, err
}

// has reports whether a walk from the root comes to the path, spelled just so.
// Nothing else is opened, so no link, "..", or other case of a name gets past a rule.
func (f *files) has(name string) (bool, error) {
	for folder := ""; folder != name; {
		children, err := f.children(folder)
		i := slices.IndexFunc(children, func(c child) bool { return c.path == name || c.IsDir() && strings.HasPrefix(name, c.path) })
		if err != nil || i < 0 {
			return false, err
		}
		folder = children[i].path
	}
	return true, nil
}

func (f *files) read(_ context.Context, _ *dispatch.Call, vars struct{ Path string }) (*mcptypes.ReadResourceResult, error) {
	if ok, err := f.has(vars.Path); !ok || strings.HasSuffix(vars.Path, "/") {
		return nil, cmp.Or(err, ErrNotFound)
	}
	file, err := f.fsys.Open(vars.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxFileBytes:
		return nil, fmt.Errorf("the file %q is larger than the limit of %d bytes", vars.Path, maxFileBytes)
	case utf8.Valid(data) && bytes.IndexByte(data, 0) < 0:
		text := &mcptypes.TextResourceContents{Text: string(data), MIMEType: sets.MediaTypeOf(vars.Path)}
		return &mcptypes.ReadResourceResult{Contents: []mcptypes.ResourceContents{text}}, nil
	}
	result := Blob(data)
	result.Contents[0].(*mcptypes.BlobResourceContents).MIMEType = sets.MediaTypeOf(vars.Path)
	return result, nil
}

// walk visits the files under a folder whose keys are not less than from, in that
// order. It opens no folder that lies wholly before from, so a page costs little.
func (f *files) walk(ctx context.Context, folder, from string, visit func(child) bool) (more bool, _ error) {
	children, err := f.children(folder)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return false, err
	}
	for _, c := range children {
		switch {
		case c.IsDir() && (c.key >= from || strings.HasPrefix(from, c.key)):
			if more, err := f.walk(ctx, c.path, from, visit); !more {
				return false, err
			}
		case c.key >= from && !visit(c):
			return false, nil
		}
	}
	return true, nil
}

func (r *resolver) listFiles(e *entry, from string, yield func(key string, file *mcptypes.Resource) bool) error {
	f := e.Value.files
	_, err := f.walk(r.ctx, "", from, func(c child) bool {
		file := &mcptypes.Resource{URI: f.uri(c.path), Name: c.path, MIMEType: cmp.Or(sets.MediaTypeOf(c.path), e.Value.template.MIMEType)}
		if !r.showsFile(e, file.URI) {
			return true
		}
		if info, err := c.Info(); err == nil {
			file.Size = new(info.Size())
		}
		return yield(c.key, file)
	})
	return err
}

// completePath suggests one more step of a path, as a shell does. A folder is
// suggested only if the request may see some file in it.
func (r *resolver) completePath(e *entry, typed string) (paths []string, _ error) {
	f := e.Value.files
	folder, _ := path.Split(typed)
	if ok, err := f.has(folder); !ok {
		return nil, err
	}
	children, err := f.children(folder)
	for _, c := range children {
		if !strings.HasPrefix(c.path, typed) {
			continue
		}
		hidden := func(file child) bool { return !r.showsFile(e, f.uri(file.path)) }
		allHidden := !c.IsDir() && hidden(c)
		if c.IsDir() {
			if allHidden, err = f.walk(r.ctx, c.path, "", hidden); err != nil {
				return nil, err
			}
		}
		if !allHidden {
			paths = append(paths, c.path)
		}
	}
	return paths, err
}
