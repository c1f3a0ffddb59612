package output

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
)

const sourcePrefix = "// Source: "

// Stamp names, on the second line of each Go file, what the files were made
// from. [Plan] then keeps a run with another source from replacing them.
func (f Files) Stamp(source string) {
	line := []byte("\n" + sourcePrefix + strconv.Quote(source) + "\n")
	for name, content := range f {
		header, rest, _ := bytes.Cut(content, []byte("\n"))
		f[name] = slices.Concat(header, line, rest)
	}
}

// sourceOf returns a file's stamp, still quoted, or nothing.
func sourceOf(content []byte) []byte {
	_, rest, _ := bytes.Cut(content, []byte("\n"))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	if source, ok := bytes.CutPrefix(line, []byte(sourcePrefix)); ok {
		return bytes.TrimSpace(source)
	}
	return nil
}

// checkSources refuses to undo the work of a run that had another source.
func checkSources(changes []Change, files Files) error {
	var source []byte
	for _, content := range files {
		source = sourceOf(content) // the same in all
	}
	for _, c := range changes {
		if old := sourceOf(c.Old); old != nil && !bytes.Equal(old, source) {
			return fmt.Errorf("%s was generated from %s, and this run would undo that: "+
				"give each run a folder of its own, or first delete the generated files", c.Path, old)
		}
	}
	return nil
}
