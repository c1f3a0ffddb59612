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
// With any of Package, Revisions, Methods, Extension, Tools and Contract, Out
// gets one package. Otherwise it gets mcptypes/ and docs/methods.md.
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
	// the package has. An era's name stands for its revisions, and "draft" adds
	// the folder of that name in Schemas, dated 9999-12-31.
	Revisions []string
	// Methods, if not nil, are the only ones whose rows and types the package has.
	Methods []string
	// Extension is a file that describes a project's own methods, results and
	// keys. The package has their types and rows, built on mcptypes.
	Extension string
	// Tools is a file of tools: a tools/list result, the response that carries
	// one, or an array. The package has their types, for use with package toolset.
	// Its names are those of the first release; new code should use Contract.
	Tools string
	// Contract is a file of a server's tools, prompts, resources and resource
	// templates. The package has their types, one Handler, and typed calls.
	Contract string
	// Only, if not nil, picks entries of the contract, and Skip leaves some out.
	// An item is a tool's name or a path such as "prompts/greet", with * for any text.
	Only, Skip []string
	// Initialisms are more words for the contract's names to spell as given, such as "SKU".
	Initialisms []string
	// Rename gives a Go name to what is at a path in the contract, such as
	// "tools/list/input/op". The generated file names_gen.go lists the paths.
	Rename map[string]string
	// Types puts a Go type, such as "example.com/money.Amount", in the place of
	// that at a path, such as "$defs/Money".
	Types map[string]string
	// Formats does so for every string or number of a format, such as "date-time".
	Formats map[string]string
	// Out is the folder to write in, by default the current one. It is made if need be.
	Out string
	// Package names the package. The default is that of Out's Go files, from
	// which it may not differ, or else the folder's name.
	Package string
	// Check makes Run write nothing, and fail with [ErrOutOfDate] if it would have.
	Check bool
	// BeforeWrite, if not nil, is called when all that is left is to write. A
	// program can then hold back signals, so that it does not end with half its files.
	BeforeWrite func()
}

// defaultPackage names a package whose folder's name is no Go name.
const defaultPackage = "wire"

func badSetting(key, format string, args ...any) error {
	return &load.SettingError{Path: []string{key}, Err: fmt.Errorf(format, args...)}
}

func badItem(key string, i int, format string, args ...any) error {
	return load.BadItem(key, strconv.Itoa(i), format, args...)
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
	case c.Contract != "" && c.Tools+c.Extension != "":
		return badSetting("contract", "a contract needs a package of its own, without tools or an extension")
	case c.Contract != "" && ownCore:
		return badSetting("contract", onCore, "a contract is")
	case c.Only != nil && len(c.Only) == 0:
		return badSetting("only", "the list is empty; leave it out to get all")
	case c.Contract == "" && c.contractSetting() != "":
		return badSetting(c.contractSetting(), `%q goes only with "contract", which also takes a list of tools`, c.contractSetting())
	case c.Extension != "" && ownCore:
		return badSetting("extension", onCore, "an extension is")
	}
	return nil
}

// FileOptions adjust [RunFile].
type FileOptions struct {
	// Check is like [Config.Check].
	Check bool
	// BeforeWrite is like [Config.BeforeWrite].
	BeforeWrite func()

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
		if err != nil {
			return nil, inFile(err, config, entry)
		}
		summaries, changes = append(summaries, summary), append(changes, planned...)
	}
	return summaries, finish(changes, opts.Check, opts.BeforeWrite)
}

// inFile gives each fault in a setting its place in a configuration file's entry.
func inFile(err error, config *load.Config, entry []string) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var faults []error
		for _, fault := range joined.Unwrap() {
			faults = append(faults, inFile(fault, config, entry))
		}
		return errors.Join(faults...)
	}
	if setting, ok := errors.AsType[*load.SettingError](err); ok {
		return config.At(append(entry, setting.Path...)...).Errorf("%w", err)
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return config.At(entry...).Errorf("%w", err)
	}
	return err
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
		Contract: resolve(t.Contract), Only: t.Only, Skip: t.Skip, Initialisms: t.Initialisms, Rename: t.Rename, Types: t.Types, Formats: t.Formats,
	}
}
