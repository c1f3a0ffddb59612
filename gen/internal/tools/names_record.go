package tools

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/output"
)

// Meanings give the subject of each Go name. A field's name is Type.Field.
type meanings map[string]subject

func (ms meanings) paths() (paths []string) {
	for _, of := range ms {
		paths = append(paths, of.path)
	}
	slices.Sort(paths)
	return paths
}

const (
	recordFile    = "names_gen.go"
	recordVersion = "// Version 1 of the record:"
)

// emitRecord prints a contract's meanings. Those of a list of tools need no
// record: they follow from its definitions, which every release has printed.
func emitRecord(f *jen.File, m *toolModel) {
	comment(f.Group, `This file records what each name stands for, so that mcpwire gen can refuse to give one another meaning. `+
		`The paths are the keys of "rename" and "types" in mcpwire.json.`)
	f.Comment("//")
	f.Comment(recordVersion)
	f.Comment("//")
	for _, name := range slices.Sorted(maps.Keys(m.meanings)) {
		if path := m.meanings[name].path; !strings.HasSuffix(path, getterStep) {
			f.Comment("//\t" + name + " " + path)
		}
	}
}

// CheckNames fails if p would give another meaning to a name that was generated
// in dir, for the code that uses the name might well still compile.
func (p *Package) CheckNames(dir string) error {
	earlier, err := earlierMeanings(dir)
	if err != nil {
		return err
	}
	advice := "generate with -contract, whose names do not depend on order, or "
	if p.Files[recordFile] != nil {
		advice = `give the name back, or the newcomer another, with "rename" in mcpwire.json, or `
	}
	var faults []error
	for _, name := range p.meanings.changedSince(earlier) {
		now := p.meanings[name]
		faults = append(faults, now.json.At().Errorf("%s stands for %s, and this run would make it %s", name, earlier[name].path, now.path))
	}
	if faults == nil {
		return nil
	}
	return errors.Join(append(faults, fmt.Errorf("code that uses those names would change its meaning: "+
		"%scheck each use and then delete the generated files in %s", advice, dir))...)
}

// changedSince returns the names that had another subject. A member that is
// only spelled anew, as issueNumber is issue_number, is the same subject.
func (ms meanings) changedSince(earlier meanings) (names []string) {
	var before, after orderedSet
	before.add(earlier.paths()...)
	after.add(ms.paths()...)
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		was, now := earlier[name].path, ms[name].path
		if now != "" && now != was && (after.has[was] || before.has[now] || foldSpelling(now) != foldSpelling(was)) {
			names = append(names, name)
		}
	}
	return names
}

var wordBreak = regexp.MustCompile(`[\pL\d][-_ ]+`)

// foldSpelling drops case, and what separates a word from the next.
func foldSpelling(path string) string {
	return strings.ToLower(wordBreak.ReplaceAllStringFunc(path, func(end string) string { return strings.TrimRight(end, "-_ ") }))
}

func earlierMeanings(dir string) (meanings, error) {
	for _, name := range []string{recordFile, toolsDefinitionsFile} {
		file := filepath.Join(dir, name)
		text, err := os.ReadFile(file)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case !output.IsGenerated(text):
		case name == recordFile:
			return readRecord(file, text)
		default:
			return readDefinitions(file, text)
		}
	}
	return nil, nil
}

func readRecord(file string, text []byte) (meanings, error) {
	_, record, found := strings.Cut(string(text), recordVersion)
	if !found {
		return nil, fmt.Errorf("%s: not a record that this mcpwire reads; update mcpwire, or delete the generated files", file)
	}
	earlier := meanings{}
	for line := range strings.Lines(record) {
		if name, path, ok := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "//")), " "); ok {
			earlier[name] = subject{path: path}
		}
	}
	return earlier, nil
}

// readDefinitions finds the meanings of a list of tools from its printed definitions.
func readDefinitions(file string, text []byte) (meanings, error) {
	source, err := parser.ParseFile(token.NewFileSet(), file, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("%w; restore the generated files, or delete them", err)
	}
	definitions := make([]string, len(source.Decls))
	for i, constant := range source.Decls {
		var definition strings.Builder
		for node := range ast.Preorder(constant) {
			if literal, ok := node.(*ast.BasicLit); ok {
				piece, _ := strconv.Unquote(literal.Value) // it has been parsed
				definition.WriteString(piece)
			}
		}
		definitions[i] = definition.String()
	}
	m := newToolModel(false, Settings{})
	_ = m.load(file, []byte("["+strings.Join(definitions, ",")+"]")) // a tool that is refused now never ran
	return m.meanings, nil
}
