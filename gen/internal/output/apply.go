package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Apply makes the changes. If one fails, it takes back the others.
//
// All content is written to temporary files before any is moved into place, so
// that a full disk is met while the old output is still whole.
func Apply(changes []Change) error {
	var t transaction
	err := t.run(changes)
	if err != nil {
		for _, undo := range slices.Backward(t.undo) {
			if failed := undo(); !errors.Is(failed, fs.ErrNotExist) {
				err = errors.Join(err, failed)
			}
		}
	}
	return err
}

const tempPrefix = ".mcpwire-"

// isTemporary recognises a file that a run left behind when it was killed.
func isTemporary(name string) bool {
	random, ok := strings.CutPrefix(name, tempPrefix)
	return ok && len(random) >= 26 && strings.Trim(random, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

type transaction struct{ undo []func() error }

func (t *transaction) run(changes []Change) (err error) {
	staged := make([]string, len(changes))
	for i, c := range changes {
		if c.New != nil {
			if staged[i], err = t.stage(c); err != nil {
				return err
			}
		}
	}
	for i, c := range changes {
		if err := t.commit(c, staged[i]); err != nil {
			return err
		}
	}
	return nil
}

// stage writes c's content beside its file, under a name that Go ignores.
func (t *transaction) stage(c Change) (string, error) {
	dir := filepath.Dir(c.Path)
	if err := t.mkdirAll(dir); err != nil {
		return "", err
	}
	temp := filepath.Join(dir, tempPrefix+rand.Text())
	t.removeOnUndo(temp)
	err := os.WriteFile(temp, c.New, 0o666)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		failed.Path = c.Path // the temporary name would mean nothing to the user
	}
	return temp, err
}

func (t *transaction) commit(c Change, staged string) (err error) {
	if c.New == nil {
		err = os.Remove(c.Path)
	} else {
		err = os.Rename(staged, c.Path)
	}
	switch {
	case err != nil:
		return err
	case c.Old == nil:
		t.removeOnUndo(c.Path)
	default:
		t.undo = append(t.undo, func() error { return os.WriteFile(c.Path, c.Old, 0o666) })
	}
	return nil
}

// mkdirAll is os.MkdirAll, but remembers which folders it made.
func (t *transaction) mkdirAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := t.mkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	t.removeOnUndo(dir)
	return nil
}

func (t *transaction) removeOnUndo(path string) {
	t.undo = append(t.undo, func() error { return os.Remove(path) })
}
