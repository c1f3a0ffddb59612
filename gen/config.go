package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/output"
)

// Config says what to read and where to write.
//
// With any of Package, Revisions, Methods, Extension and Tools, Out gets one
// package. Otherwise it gets mcptypes/ and docs/methods.md.
//
// A file named "-" is standard input.
type Config struct {
	// Schemas is a folder of <revision>.json files, or the specification's
	// repository or its schema folder. The default is the built-in schemas. A
	// facts.json or errata.json beside the schemas replaces the built-in one.
	Schemas string
	// Facts is a file of facts to add to those, such as a new revision needs.
	Facts string
	// Revisions, if not nil, are the only ones whose types, members and rows
	// the package has. An era's name stands for its revisions.
	Revisions []string
	// Methods, if not nil, are the only ones whose rows and types the package has.
	Methods []string
	// Extension is a file that describes a project's own methods, results and
	// keys. The package has their types and rows, built on mcptypes.
	Extension string
	// Tools is a file of tools: a tools/list result, the response that carries
	// one, or an array. The package has their types, for use with package toolset.
	Tools string
	// Out is the folder to write in, by default the current one. It is made if need be.
	Out string
	// Package names the package. The default is that of Out's Go files, from
	// which it may not differ, or else the folder's name.
	Package string
	// Check makes Run write nothing, and fail with [ErrOutOfDate] if it would have.
	Check bool
}

// defaultPackage names a package whose folder's name is no Go name.
const defaultPackage = "wire"

// A settingError is a fault in one setting, which path finds in an entry of a configuration file.
type settingError struct {
	path []string
	error
}

func (e settingError) Unwrap() error { return e.error }

func badSetting(key, format string, args ...any) settingError {
	return settingError{[]string{key}, fmt.Errorf(format, args...)}
}

func badItem(key string, i int, format string, args ...any) settingError {
	return settingError{[]string{key, strconv.Itoa(i)}, fmt.Errorf(format, args...)}
}

// Validate reports a setting that is wrong whatever the schemas hold. [Run] calls it.
func (c Config) Validate() error {
	ownCore := c.Schemas != "" || c.Facts != "" || c.Revisions != nil || c.Methods != nil
	const onCore = "%s generated on mcptypes, and so not from other schemas, facts, revisions or methods: leave out one or the other"
	switch {
	case c.Package != "" && (!token.IsIdentifier(c.Package) || c.Package == "_"):
		return badSetting("package", "%q is not a Go package name", c.Package)
	case c.Revisions != nil && len(c.Revisions) == 0:
		return badSetting("revisions", "the list of revisions is empty; leave it out to get all")
	case c.Methods != nil && len(c.Methods) == 0:
		return badSetting("methods", "the list of methods is empty; leave it out to get all")
	case c.Tools != "" && c.Extension != "":
		return badSetting("tools", "tools and an extension each need a package of their own")
	case c.Tools != "" && ownCore:
		return badSetting("tools", onCore, "tools are")
	case c.Extension != "" && ownCore:
		return badSetting("extension", onCore, "an extension is")
	}
	return nil
}

// FileOptions adjust [RunFile].
type FileOptions struct {
	// Check is like [Config.Check].
	Check bool

	_ [0]func() // not comparable, so that it can gain any field
}

// RunFile does all that a configuration file such as mcpwire.json lists, or
// none of it, and returns a summary for each entry. Paths in the file are
// relative to its folder.
func RunFile(file string, opts FileOptions) ([]Summary, error) {
	name, data, err := readInput(file)
	if err != nil {
		return nil, err
	}
	config, err := load.ReadConfig(name, data)
	if err != nil {
		return nil, err
	}
	var summaries []Summary
	var changes []output.Change
	written := map[string]bool{}
	for i, target := range config.Generate {
		c, entry := configOf(target, filepath.Dir(file)), []string{"generate", strconv.Itoa(i)}
		out, _ := filepath.Abs(c.Out) // without a working folder, planning fails
		if written[out] {
			return nil, config.At(append(entry, "out")...).Errorf("an earlier entry writes in %s; give each a folder of its own", c.Out)
		}
		written[out] = true
		planned, summary, err := plan(c, true)
		if setting, ok := errors.AsType[settingError](err); ok {
			return nil, config.At(append(entry, setting.path...)...).Errorf("%w", err)
		} else if _, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, config.At(entry...).Errorf("%w", err)
		} else if err != nil {
			return nil, err
		}
		summaries, changes = append(summaries, summary), append(changes, planned...)
	}
	return summaries, finish(changes, opts.Check)
}

func configOf(t load.Target, dir string) Config {
	resolve := func(path string) string {
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	return Config{
		Schemas: resolve(t.Schemas), Facts: resolve(t.Facts), Revisions: t.Revisions, Methods: t.Methods,
		Extension: resolve(t.Extension), Tools: resolve(t.Tools), Out: resolve(cmp.Or(t.Out, ".")), Package: t.Package,
	}
}
