package load

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/mcpwire/mcpwire/internal/english"
)

// A parser turns one valid JSON Schema document into Schemas.
type parser struct {
	dialect     dialect
	definitions *node
	core        []*Document // what an extension may refer to
	faults      []error     // in keywords, which do not stop the parse
}

func newParser(root *node) (*parser, error) {
	d, err := dialectOf(root)
	if err != nil {
		return nil, err
	}
	definitions := root.find(d.definitions)
	if definitions == nil {
		return nil, root.at(d.definitions).Errorf("missing; the schema has no definitions")
	}
	return &parser{dialect: d, definitions: definitions}, definitions.want(kindObject)
}

func (p *parser) document(revision string, root *node) (*Document, error) {
	if err := p.dialect.validate(root); err != nil {
		return nil, err
	}
	for _, keyword := range root.children {
		if keyword != p.definitions && !isAnnotation(keyword.name) {
			p.fail(keyword.pos, "keyword %q is not supported outside a definition", keyword.name)
		}
	}
	for _, definition := range p.definitions.children {
		if IsCore(definition.name) {
			p.fail(definition.pos, "a definition's name cannot start with %q", CorePrefix)
		}
	}
	definitions := p.schemaMap(p.definitions)
	if p.faults != nil {
		return nil, errors.Join(p.faults...)
	}
	doc := &Document{Revision: revision, Pos: root.pos, Definitions: definitions}
	return doc, checkCycles(doc)
}

func (p *parser) fail(pos Pos, format string, args ...any) {
	p.faults = append(p.faults, pos.Errorf(format, args...))
}

// isAnnotation reports whether a keyword has no effect on what is valid.
func isAnnotation(keyword string) bool {
	switch keyword {
	case "$schema", "$id", "$comment", "title", "description", "default", "examples", "deprecated",
		"readOnly", "writeOnly", "contentEncoding", "contentMediaType":
		return true
	}
	return strings.HasPrefix(keyword, "x-")
}

func (p *parser) schema(n *node) *Schema {
	s := &Schema{Pos: n.pos}
	if n.kind == kindBool {
		s.Never = n.text == "false"
		return s
	}
	if err := n.want(kindObject); err != nil {
		p.faults = append(p.faults, err)
		return s
	}
	hidden := p.dialect.refIgnoresSiblings && n.find("$ref") != nil
	for _, keyword := range n.children {
		if hidden && !keyword.erratum && keyword.name != "$ref" && !isAnnotation(keyword.name) {
			p.fail(keyword.pos, "draft-07 ignores %q beside $ref; put both in an allOf", keyword.name)
		} else {
			p.keyword(s, keyword)
		}
	}
	return s
}

// keyword stores n in s. The metaschema has already checked n's form.
func (p *parser) keyword(s *Schema, n *node) {
	limits := map[string]*json.Number{
		"minimum": &s.Minimum, "maximum": &s.Maximum, "exclusiveMinimum": &s.Above, "exclusiveMaximum": &s.Below,
		"minLength": &s.MinLength, "maxLength": &s.MaxLength, "minItems": &s.MinItems, "maxItems": &s.MaxItems,
	}
	switch n.name {
	case "description":
		s.Description = n.text
	case "$ref":
		name, err := p.ref(n)
		if err != nil {
			p.faults = append(p.faults, err)
		}
		s.Ref = name
	case "default":
		if p.core != nil { // the core's defaults are facts, for its published schemas have few
			s.Default = n.json()
		}
	case "type":
		s.Types = texts(n)
	case "const":
		s.Const = n.json()
	case "enum":
		for _, value := range n.children {
			s.Enum = append(s.Enum, value.json())
		}
		s.Never = s.Never || len(s.Enum) == 0
	case "format":
		s.Format = n.text
	case "pattern":
		s.Pattern = n.text
	case "items":
		s.Items = p.schema(n)
	case "properties":
		s.Properties = p.schemaMap(n)
	case "required":
		s.Required = texts(n)
	case "additionalProperties":
		s.Additional = p.schema(n)
	case "allOf":
		s.AllOf = p.schemaList(n)
	case "anyOf", "oneOf":
		if s.AnyOf != nil {
			p.fail(n.pos, "anyOf and oneOf cannot stand together; write their intersection as one")
		}
		s.Exclusive = n.name == "oneOf"
		s.AnyOf = p.schemaList(n)
	case "not":
		s.Not = p.schema(n)
	case "if":
		s.If = p.schema(n)
	case "then":
		s.Then = p.schema(n)
	default:
		if limit := limits[n.name]; limit != nil {
			*limit = json.Number(n.text)
		} else if n.name == "unevaluatedProperties" && n.text == "false" && p.dialect == draft2020 {
			s.Sealed = true
		} else if !isAnnotation(n.name) && !allowsAll(n) {
			p.fail(n.pos, "the generator does not understand the keyword %q%s; remove it, and check the rule in your own code",
				n.name, english.DidYouMean(n.name, strings.Fields(keywords)))
		}
	}
}

// keywords lists those that a misspelt one may have meant.
const keywords = `description $ref type const enum format minimum maximum exclusiveMinimum exclusiveMaximum
	minLength maxLength pattern items minItems maxItems properties required additionalProperties allOf anyOf oneOf`

// allowsAll reports whether a keyword has a value that rules nothing out, as
// schemas made by programs often do.
func allowsAll(n *node) bool {
	noOps := map[string]string{"uniqueItems": "false", "propertyNames": `{"type":"string"}`, "minProperties": "0"}
	return noOps[n.name] == string(n.json())
}

// texts returns the strings of a string or of an array of them.
func texts(n *node) (list []string) {
	if n.kind == kindString {
		return []string{n.text}
	}
	for _, c := range n.children {
		list = append(list, c.text)
	}
	return list
}

func (p *parser) schemaList(n *node) (list []*Schema) {
	for _, c := range n.children {
		list = append(list, p.schema(c))
	}
	return list
}

func (p *parser) schemaMap(n *node) map[string]*Schema {
	schemas := make(map[string]*Schema, len(n.children))
	for _, c := range n.children {
		schemas[c.name] = p.schema(c)
	}
	return schemas
}

// ref returns the name of the definition that a $ref points to.
func (p *parser) ref(n *node) (string, error) {
	if IsCore(n.text) && p.core != nil {
		return n.text, checkCoreName(n.pos, n.text, p.core)
	}
	if !strings.HasPrefix(n.text, "#") {
		return "", n.pos.Errorf("remote reference %q: a schema must be self-contained", n.text)
	}
	pointer, err := url.PathUnescape(n.text)
	pointer, ok := strings.CutPrefix(pointer, p.dialect.refPrefix())
	if err != nil || !ok || pointer == "" || strings.Contains(pointer, "/") {
		return "", n.pos.Errorf("reference %q is not of the form %sName", n.text, p.dialect.refPrefix())
	}
	name := pointerSegments(pointer)[0]
	if p.definitions.find(name) == nil {
		var names []string
		for _, definition := range p.definitions.children {
			names = append(names, definition.name)
		}
		return "", n.pos.Errorf("dangling reference: no definition is named %q%s", name, english.DidYouMean(name, names))
	}
	return name, nil
}
