package probe

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Save replaces a file's content whole or not at all.
func Save(path string, content []byte) error {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() { // such as a pipe, which must not be replaced
			return os.WriteFile(path, content, 0o666)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	temp := filepath.Join(filepath.Dir(path), ".mcpwire-"+rand.Text())
	defer os.Remove(temp)
	if failed, ok := errors.AsType[*fs.PathError](os.WriteFile(temp, content, mode)); ok {
		return &fs.PathError{Op: "write", Path: path, Err: failed.Err}
	}
	return os.Rename(temp, path)
}
