package gen

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/schema"
)

// read loads the schemas and facts. It takes in the specification's draft if
// that is one of the named revisions, or the very folder that c names.
func read(c Config, named ...string) (*load.Inputs, error) {
	fsys, name := schema.FS(), load.BuiltIn
	if c.Schemas != "" {
		fsys, name = os.DirFS(c.Schemas), c.Schemas
	}
	_, err := fs.Stat(fsys, "schema.json")
	isDraft := err == nil && filepath.Base(name) == load.Draft

	published, publishedName := fsys, name
	if isDraft {
		published, publishedName = schema.FS(), load.BuiltIn
	}
	inputs, err := load.Dir(published, publishedName)
	if err == nil && (isDraft || slices.Contains(named, load.Draft)) {
		err = inputs.AddDraft(fsys, name)
	}
	if err != nil || c.Facts == "" {
		return inputs, err
	}
	name, data, err := readInput(c.Facts)
	if err != nil {
		return nil, err
	}
	return inputs, inputs.AddFacts(name, data)
}

// dated returns a revision's date.
func dated(revision string) string {
	if revision == load.Draft {
		return load.DraftRevision
	}
	return revision
}

// A draftError calls the draft by its name, as the user does.
type draftError struct{ error }

func (e draftError) Error() string {
	return strings.ReplaceAll(e.error.Error(), load.DraftRevision, load.Draft)
}
func (e draftError) Unwrap() error { return e.error }

func namingDraft(err error) error {
	if err == nil || !strings.Contains(err.Error(), load.DraftRevision) {
		return err
	}
	return draftError{err}
}
