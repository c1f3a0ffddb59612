package tools

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

var (
	className = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
	zodNumber = regexp.MustCompile(`^__schema\d+$`) // it depends on order, and is no name
)

// definitionKey returns the key under which s is kept for references, if it is.
func definitionKey(s *jsonschema.Schema) (key string, ok bool) {
	steps := jsonptr.Split(fragment(s.Location))
	if len(steps) < 2 {
		return "", false
	}
	holder := steps[:len(steps)-1]
	last := holder[len(holder)-1]
	// The third place is OpenAPI's.
	return steps[len(steps)-1], last == "$defs" || last == "definitions" || slices.Equal(holder, []string{"components", "schemas"})
}

// definitionName returns the name that a contract's schema has of its own, or "".
// Where Pydantic's definitions are inlined, a title is all that is left of it.
func (b *builder) definitionName(s *jsonschema.Schema) string {
	inMember := strings.HasSuffix(path.Dir(s.Location), "/properties/definitions") // which is only called so
	if key, ok := definitionKey(s); ok && !zodNumber.MatchString(key) && !inMember {
		return key
	}
	if title := b.keyword(s, "title").Text(); len(s.Properties) > 0 && className.MatchString(title) {
		return title
	}
	return ""
}

func (d *document) keyword(s *jsonschema.Schema, name string) jsonfile.Value {
	return d.find(s.Location).Find(name)
}

// definitionsOf returns the definitions that allow just what cs do, but for null. The innermost is first.
func (b *builder) definitionsOf(cs choices) (definitions []*jsonschema.Schema) {
	if len(cs) == 0 {
		return nil
	}
	for _, s := range slices.Backward(cs[0].annotated) {
		if b.definitionName(s) != "" && b.expand(s).only(kindAny&^kindNull).key() == cs.key() {
			definitions = append(definitions, s)
		}
	}
	return definitions
}

// definitionPaths returns a definition's path in the contract, and that in this schema alone.
func (b *builder) definitionPaths(s *jsonschema.Schema) (shared, scoped string) {
	shared = "$defs/" + step(b.definitionName(s))
	return shared, b.rootPath + "/" + shared
}

// atDefinition moves to the definition that the choices stand for, if there is
// one. It has the same name and path in every tool.
func (b *builder) atDefinition(cs choices, at place) (choices, place) {
	definitions := b.definitionsOf(cs)
	if definitions == nil {
		return cs, at
	}
	s := definitions[0]
	name := b.definitionName(s)
	shared, scoped := b.definitionPaths(s)
	at = place{name: exported(b.words(name), "Def"), path: shared, role: "the definition " + strconv.Quote(name), schema: s, scopedPath: scoped, within: scoped}
	if renamed, ok := b.settings.renamed(scoped); ok {
		at.name, at.path = renamed, "$defs/"+renamed
	}
	return b.expand(s).only(kindAny &^ kindNull), at
}

// atToolDefinition is atDefinition for a list of tools, in which each schema has its own types.
func (b *builder) atToolDefinition(cs choices, at place) place {
	s := at.schema.Ref
	if len(cs) == 1 && len(cs[0].parts) == 1 {
		s = cs[0].parts[0]
	}
	if s == nil {
		return at
	}
	if key, ok := definitionKey(s); ok {
		return place{name: b.prefix + cmp.Or(b.words(key), "Def"), path: b.rootPath + "/$defs/" + step(key), role: "the definition " + strconv.Quote(key), schema: s}
	}
	return at
}

// customType returns the type that the settings give to the place, to the
// definition that the choices stand for, or to their format. Otherwise it is nil.
func (b *builder) customType(cs choices, at place) *goType {
	if at.isArguments || len(cs) == 0 || len(b.settings.Types)+len(b.settings.Formats) == 0 {
		return nil
	}
	paths := []string{at.path, b.subjectAt(at).path}
	for _, s := range slices.Backward(b.definitionsOf(cs)) {
		shared, scoped := b.definitionPaths(s)
		paths = append(paths, scoped, shared)
	}
	for _, p := range paths {
		if t := b.settings.typeAt(p); t != nil {
			return t
		}
	}
	var types orderedSet
	for _, c := range cs {
		var name string
		for _, s := range c.annotated {
			mapped, _ := b.settings.lookUp("formats", b.settings.Formats, b.keyword(s, "format").Text())
			name = cmp.Or(name, mapped)
		}
		types.add(name)
	}
	if kind := cs.kinds(); len(types.list) == 1 && (kind == kindString || kind&^kindNumber == 0) {
		return customGoType(types.list[0])
	}
	return nil
}
