// Package schema embeds the inputs from which mcpwire is generated.
//
// There is one self-contained JSON Schema 2020-12 document for each revision
// of the Model Context Protocol, usable with any validator. Beside them,
// facts.json holds what no schema can say, such as why a method was removed,
// and errata.json holds the corrections that make the published schemas agree
// with these.
package schema

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

//go:embed *.json
var files embed.FS

// FS returns the embedded files: a <revision>.json for each revision,
// facts.json and errata.json.
func FS() fs.FS { return files }

// Revisions returns the revisions that have a schema, oldest first.
func Revisions() []string {
	// Glob fails only on a malformed pattern. It sorts, and dates sort by age.
	names, _ := fs.Glob(files, "????-??-??.json")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".json")
	}
	return names
}

// Source returns the JSON Schema document of a revision, such as "2025-11-25".
// The caller owns the bytes.
func Source(revision string) ([]byte, error) {
	if known := Revisions(); !slices.Contains(known, revision) {
		return nil, fmt.Errorf("unknown revision %q: want one of %s", revision, strings.Join(known, ", "))
	}
	return files.ReadFile(revision + ".json")
}
