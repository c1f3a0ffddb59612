package load

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/schema"
)

// BuiltIn is the name in messages of the folder that package schema embeds.
const BuiltIn = "mcpwire/schema"

// Dir reads a folder of schemas, which messages call name.
//
// A revision's schema is either <revision>.json, which is taken as it is, or
// <revision>/schema.json, as the specification's repository publishes it, to
// which the errata are applied. A folder with neither is searched for a
// "schema" folder. The facts and errata are the folder's own facts.json and
// errata.json, or else the built-in ones.
func Dir(fsys fs.FS, name string) (*Inputs, error) {
	f, files, err := folder{fsys, name}.locate()
	if err != nil {
		return nil, err
	}
	root, err := f.readOrBuiltIn(factsFile)
	if err != nil {
		return nil, err
	}
	facts, err := parseFacts(root)
	if err != nil {
		return nil, err
	}
	inputs := &Inputs{Facts: facts}
	edits, err := f.errataFor(files)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		doc, err := f.document(file, edits)
		if err != nil {
			return nil, err
		}
		inputs.Documents = append(inputs.Documents, doc)
	}
	return inputs, nil
}

type folder struct {
	fsys fs.FS
	name string
}

type schemaFile struct {
	revision, path string
	published      bool
}

// locate returns the folder that holds the schemas, and their files.
func (f folder) locate() (folder, []schemaFile, error) {
	files, err := f.schemaFiles()
	if err != nil || len(files) > 0 {
		return f, files, err
	}
	if info, err := fs.Stat(f.fsys, "schema"); err == nil && info.IsDir() {
		sub, err := fs.Sub(f.fsys, "schema")
		if err != nil {
			return f, nil, err
		}
		return folder{sub, filepath.Join(f.name, "schema")}.locate()
	}
	return f, nil, Pos{File: f.name}.Errorf("no schemas here: want YYYY-MM-DD.json or YYYY-MM-DD/schema.json")
}

// schemaFiles lists the folder's schemas, oldest first.
func (f folder) schemaFiles() (files []schemaFile, err error) {
	entries, err := fs.ReadDir(f.fsys, ".")
	if err != nil {
		return nil, f.unreadable(".", err)
	}
	for _, entry := range entries {
		revision, flat := strings.CutSuffix(entry.Name(), ".json")
		if !isRevision(revision) {
			continue
		}
		file := schemaFile{revision, entry.Name(), !flat}
		if file.published {
			file.path = path.Join(revision, "schema.json")
		}
		if n := len(files); n > 0 && files[n-1].revision == revision {
			return nil, Pos{File: f.name}.Errorf("both %s and %s describe %s", files[n-1].path, file.path, revision)
		}
		files = append(files, file)
	}
	return files, nil
}

func (f folder) errataFor(files []schemaFile) ([]edit, error) {
	if !slices.ContainsFunc(files, func(file schemaFile) bool { return file.published }) {
		return nil, nil
	}
	root, err := f.readOrBuiltIn(errataFile)
	if err != nil {
		return nil, err
	}
	return parseErrata(root)
}

func (f folder) document(file schemaFile, edits []edit) (*Document, error) {
	root, err := f.read(file.path)
	if err != nil {
		return nil, err
	}
	p, err := newParser(root)
	if err != nil {
		return nil, err
	}
	if file.published {
		// A revision that we have never seen may have mended the fault.
		seen := slices.ContainsFunc(schema.Revisions(), func(r string) bool { return r >= file.revision })
		for _, e := range edits {
			if err := e.apply(p, file.revision, seen); err != nil {
				return nil, err
			}
		}
	}
	return p.document(file.revision, root)
}

func (f folder) read(file string) (*node, error) {
	data, err := fs.ReadFile(f.fsys, file)
	if err != nil {
		return nil, f.unreadable(file, err)
	}
	return readJSON(filepath.Join(f.name, file), data)
}

func (f folder) readOrBuiltIn(file string) (*node, error) {
	root, err := f.read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return folder{schema.FS(), BuiltIn}.read(file)
	}
	return root, err
}

// unreadable restates err with the path that the user knows.
func (f folder) unreadable(file string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "read", Path: filepath.Join(f.name, file), Err: err}
}
