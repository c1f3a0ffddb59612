package tools

import (
	"errors"
	"fmt"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/english"
)

// Settings adapt a contract that its user does not own. They are described at gen.Config.
type Settings struct {
	Only, Skip  []string
	Initialisms []string
	Rename      map[string]string
	Types       map[string]string
	Formats     map[string]string
}

func (s Settings) check() error {
	var faults []error
	for i, word := range s.Initialisms {
		if !token.IsIdentifier(word) || !token.IsExported(word) || strings.Contains(word, "_") {
			faults = append(faults, load.BadItem("initialisms", strconv.Itoa(i), `want one word as Go should spell it, such as "SKU", found %q`, word))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.Rename)) {
		if name := s.Rename[path]; !token.IsIdentifier(name) || !token.IsExported(name) {
			faults = append(faults, load.BadItem("rename", path, "want an exported Go name, found %q", name))
		}
	}
	checkTypes := func(key string, types map[string]string) {
		for _, item := range slices.Sorted(maps.Keys(types)) {
			if _, ok := parseCustomType(types[item]); !ok {
				faults = append(faults, load.BadItem(key, item, `want a Go type such as "time.Time", "example.com/money.Amount" or "Local", found %q`, types[item]))
			}
		}
	}
	checkTypes("types", s.Types)
	checkTypes("formats", s.Formats)
	return errors.Join(faults...)
}

// A customType is a type of the user's choosing.
type customType struct {
	slice      bool
	importPath string // empty for a predeclared type, or one in the generated package
	name       string
}

var customTypePattern = regexp.MustCompile(`^(\[\])?(?:(\w[-\w.~/]*)\.)?([^.]+)$`)

func parseCustomType(text string) (t customType, ok bool) {
	parts := customTypePattern.FindStringSubmatch(text)
	if parts == nil {
		return t, false
	}
	t = customType{parts[1] != "", parts[2], parts[3]}
	return t, token.IsIdentifier(t.name) && t.name != "_" && (t.importPath == "" || token.IsExported(t.name))
}

// trackedSettings remember which of them were used, for one that is not is a mistake.
type trackedSettings struct {
	Settings
	used    map[[2]string]bool // by key and item
	entries []string           // the paths of all the file's entries
}

func (s *trackedSettings) lookUp(key string, values map[string]string, path string) (value string, ok bool) {
	if value, ok = values[path]; ok {
		s.used[[2]string{key, path}] = true
	}
	return value, ok
}

func (s *trackedSettings) renamed(path string) (name string, ok bool) {
	return s.lookUp("rename", s.Rename, path)
}

// typeAt returns the custom type for a path, or nil.
func (s *trackedSettings) typeAt(path string) *goType {
	text, _ := s.lookUp("types", s.Types, path)
	return customGoType(text)
}

func customGoType(text string) *goType {
	if custom, ok := parseCustomType(text); ok {
		return &goType{form: formCustom, custom: custom}
	}
	return nil
}

// selects reports whether to generate the entry of a list that has these names.
func (s *trackedSettings) selects(list string, names ...string) bool {
	s.entries = append(s.entries, list+"/"+names[0])
	matches := func(key string, patterns []string) (matched bool) {
		for i, pattern := range patterns {
			fits := compileWildcards(pattern).MatchString
			if slices.ContainsFunc(names, func(name string) bool { return fits(list+"/"+name) || list == "tools" && fits(name) }) {
				matched, s.used[[2]string{key, strconv.Itoa(i)}] = true, true
			}
		}
		return matched
	}
	picked, skipped := matches("only", s.Only), matches("skip", s.Skip)
	return (picked || s.Only == nil) && !skipped
}

// compileWildcards compiles a pattern in which * is any text.
// path.Match would stop at the slashes of a URI.
func compileWildcards(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + `$`)
}

func (s *trackedSettings) unused(known meanings) (faults []error) {
	checkPatterns := func(key string, patterns []string) {
		for i, pattern := range patterns {
			if item := strconv.Itoa(i); !s.used[[2]string{key, item}] {
				hint := english.DidYouMean(pattern, s.entries)
				if hint == "" {
					hint = english.DidYouMean("tools/"+pattern, s.entries)
				}
				faults = append(faults, load.BadItem(key, item, "%q matches nothing in the contract%s; correct or remove it", pattern, hint))
			}
		}
	}
	checkPaths := func(key string, values map[string]string) {
		for _, path := range slices.Sorted(maps.Keys(values)) {
			if !s.used[[2]string{key, path}] {
				faults = append(faults, load.BadItem(key, path, "nothing that is generated has the path %q%s; %s lists the paths",
					path, english.DidYouMean(path, known.paths()), recordFile))
			}
		}
	}
	checkPatterns("only", s.Only)
	checkPatterns("skip", s.Skip)
	checkPaths("rename", s.Rename)
	checkPaths("types", s.Types)
	return faults
}

// unusedFormats gives notices, not faults, since one list of formats may serve many contracts.
func (s *trackedSettings) unusedFormats(file string) (notices []string) {
	for _, format := range slices.Sorted(maps.Keys(s.Formats)) {
		if !s.used[[2]string{"formats", format}] {
			notices = append(notices, fmt.Sprintf(`%s: nothing that is generated has the format %q: check its spelling in "formats"`, file, format))
		}
	}
	return notices
}
