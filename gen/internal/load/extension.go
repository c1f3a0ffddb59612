package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/protocol/extid"
)

// CorePrefix starts the name by which an extension refers to a definition of
// the core protocol, in a $ref and in its facts.
const CorePrefix = "mcp:"

// factsKeyword holds an extension's facts, so that its file stays a JSON Schema.
const factsKeyword = "x-mcpwire"

// IsCore reports whether a name in an extension is the core protocol's.
func IsCore(name string) bool { return strings.HasPrefix(name, CorePrefix) }

// extensionFacts is the part of Facts that an extension may state.
type extensionFacts struct {
	Version      int                    `json:"version"`
	Extension    string                 `json:"extension"`
	DeclaredBy   string                 `json:"declaredBy"`
	Settings     string                 `json:"settings"`
	Since        string                 `json:"since"`
	Methods      map[string]Method      `json:"methods"`
	Extends      map[string]Extended    `json:"extends"`
	Keys         map[string]Key         `json:"keys"`
	Errors       ErrorFacts             `json:"errors"`
	Deprecations map[string]Deprecation `json:"deprecations"`
	Types        TypeFacts              `json:"types"`
}

// A Key is an extension's own member of a core type, which keeps it in Extra.
type Key struct {
	In   string `json:"in"`   // the core definition
	Key  string `json:"key"`  // the member's name
	Type string `json:"type"` // the definition of its value
}

// Extension reads an extension's file, which messages call name. It returns a
// document for each of the core's revisions, holding the core's definitions
// under [CorePrefix] and, from the extension's first revision on, its own.
func Extension(name string, data []byte, core *Inputs) (*Inputs, error) {
	root, err := readJSON(name, data)
	if err != nil {
		return nil, err
	}
	p, err := newParser(root)
	if err != nil {
		return nil, err
	}
	facts, since, err := parseExtensionFacts(root, core)
	if err != nil {
		return nil, err
	}
	p.core = slices.DeleteFunc(slices.Clone(core.Documents), func(d *Document) bool { return d.Revision < since })
	own, err := p.document("", root)
	if err != nil {
		return nil, err
	}
	if err := addMessages(own, facts, p.core); err != nil {
		return nil, err
	}
	in := &Inputs{Facts: facts}
	for _, doc := range core.Documents {
		merged := &Document{Revision: doc.Revision, Pos: own.Pos, Definitions: map[string]*Schema{}}
		for name, s := range doc.Definitions {
			merged.Definitions[CorePrefix+name] = qualify(s)
		}
		if doc.Revision >= since {
			maps.Copy(merged.Definitions, own.Definitions)
		}
		in.Documents = append(in.Documents, merged)
	}
	return in, nil
}

func parseExtensionFacts(root *node, core *Inputs) (facts *Facts, since string, err error) {
	n := root.find(factsKeyword)
	if n == nil {
		return nil, "", root.at(factsKeyword).Errorf(`missing; an extension has at least %q: {"version": %s}`, factsKeyword, formatVersion)
	}
	var x extensionFacts
	if err := decodeFile(n, &x); err != nil {
		return nil, "", err
	}
	if err := extid.Check(x.Extension); x.Extension != "" && err != nil {
		return nil, "", n.at("extension").Errorf("%q is no extension identifier: %v", x.Extension, err)
	}
	revisions := core.Revisions()
	if since = cmp.Or(x.Since, revisions[0]); !slices.Contains(revisions, since) {
		return nil, "", n.at("since").Errorf("unknown revision %q; want one of %s", since, strings.Join(revisions, ", "))
	}
	if x.Types.Released != "" || x.Types.Changed != nil || x.Types.Bases != nil {
		return nil, "", n.at("types").Errorf(`"released", "changed" and "bases" are for the core, which has a schema for each revision`)
	}
	initialisms := commonInitialisms()
	maps.Copy(initialisms, core.Facts.Types.Initialisms)
	maps.Copy(initialisms, x.Types.Initialisms)
	x.Types.Initialisms = initialisms

	facts = &Facts{root: n, Version: x.Version, ModernSince: core.Facts.ModernSince, Types: x.Types, Keys: x.Keys}
	facts.MethodFacts = MethodFacts{
		Messages: core.Facts.Messages, Methods: x.Methods, Extension: x.Extension, DeclaredBy: x.DeclaredBy, Settings: x.Settings,
		Extends: x.Extends, Errors: x.Errors, Deprecations: x.Deprecations,
	}
	facts.Messages.Unions, facts.Messages.Capabilities = nil, map[string]string{}
	for sender, name := range core.Facts.Messages.Capabilities {
		facts.Messages.Capabilities[sender] = CorePrefix + name
	}
	facts.Messages.Filter = CorePrefix + facts.Messages.Filter
	return facts, since, facts.checkFields()
}

func commonInitialisms() map[string]string {
	spellings := map[string]string{"oauth": "OAuth", "urls": "URLs", "apis": "APIs"}
	for word := range strings.FieldsSeq(`ACL API ASCII CPU CSP CSS CSV DB DNS EOF GUID HTML HTTP HTTPS IP JWKS JWT
		MCP PDF RAM RPC SDK SMTP SQL SSE SSH TCP TLS UDP UI UID UTF8 UUID VM XML YAML`) {
		spellings[strings.ToLower(word)] = word
	}
	return spellings
}

// addMessages defines the message of each method whose facts name its params.
func addMessages(own *Document, facts *Facts, core []*Document) error {
	for _, method := range slices.Sorted(maps.Keys(facts.Methods)) {
		fact, pos := facts.Methods[method], facts.At("methods", method, "params")
		switch {
		case fact.Params == "":
			continue
		case IsCore(fact.Params):
			if err := checkCoreName(pos, fact.Params, core); err != nil {
				return err
			}
		case own.Definitions[fact.Params] == nil:
			return pos.Errorf("no definition is named %q%s", fact.Params, english.DidYouMean(fact.Params, slices.Sorted(maps.Keys(own.Definitions))))
		}
		name := cmp.Or(fact.Name, method) + facts.Messages.RequestSuffix
		if fact.Kind == "notification" {
			name = cmp.Or(fact.Name, method) + "Notification"
		}
		if own.Definitions[name] != nil {
			return pos.Errorf(`the message of %s would be called %s, which is taken; change "name", or leave "params" out if that definition is the message`, method, name)
		}
		own.Definitions[name] = &Schema{
			Pos: facts.At("methods", method), Description: fact.Doc, Types: []string{"object"}, Required: []string{"method"},
			Properties: map[string]*Schema{
				"method": {Pos: pos, Const: (&node{kind: kindString, text: method}).json()},
				"params": {Pos: pos, Ref: fact.Params},
			},
		}
	}
	return nil
}

// checkCoreName refuses a core definition that one of the documents lacks.
func checkCoreName(pos Pos, name string, core []*Document) error {
	bare := strings.TrimPrefix(name, CorePrefix)
	has := func(d *Document) bool { return d.Definitions[bare] != nil }
	first := slices.IndexFunc(core, has)
	if first < 0 {
		known := slices.Sorted(maps.Keys(core[len(core)-1].Definitions))
		return pos.Errorf("dangling reference: no revision from %s on defines %q%s", core[0].Revision, bare, english.DidYouMean(bare, known))
	}
	if first > 0 {
		return pos.Errorf(`the core defines %s only from %s; set "since" in %s to that revision`, bare, core[first].Revision, factsKeyword)
	}
	if i := slices.IndexFunc(core, func(d *Document) bool { return !has(d) }); i >= 0 {
		return pos.Errorf("the core no longer defines %s in %s; write a definition of your own", bare, core[i].Revision)
	}
	return nil
}

// qualify returns a copy of a core schema whose references have the prefix.
func qualify(s *Schema) *Schema {
	if s == nil {
		return nil
	}
	q := *s
	if q.Ref != "" {
		q.Ref = CorePrefix + q.Ref
	}
	q.Items, q.Additional, q.Not = qualify(s.Items), qualify(s.Additional), qualify(s.Not)
	q.AllOf, q.AnyOf, q.Properties = slices.Clone(s.AllOf), slices.Clone(s.AnyOf), maps.Clone(s.Properties)
	for _, list := range [][]*Schema{q.AllOf, q.AnyOf} {
		for i := range list {
			list[i] = qualify(list[i])
		}
	}
	for name, member := range q.Properties {
		q.Properties[name] = qualify(member)
	}
	return &q
}
