package load

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/mcpwire/mcpwire/internal/english"
)

// A parser turns one valid JSON Schema document into Schemas.
type parser struct {
	dialect     dialect
	definitions *node
	core        []*Document // what an extension may refer to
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
			return nil, keyword.pos.Errorf("keyword %q is not supported outside a definition", keyword.name)
		}
	}
	for _, definition := range p.definitions.children {
		if IsCore(definition.name) {
			return nil, definition.pos.Errorf("a definition's name cannot start with %q", CorePrefix)
		}
	}
	definitions, err := p.schemaMap(p.definitions)
	if err != nil {
		return nil, err
	}
	doc := &Document{Revision: revision, Pos: root.pos, Definitions: definitions}
	return doc, checkCycles(doc)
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

func (p *parser) schema(n *node) (*Schema, error) {
	s := &Schema{Pos: n.pos}
	if n.kind == kindBool {
		s.Never = n.text == "false"
		return s, nil
	}
	if err := n.want(kindObject); err != nil {
		return nil, err
	}
	hidden := p.dialect.refIgnoresSiblings && n.find("$ref") != nil
	for _, keyword := range n.children {
		if hidden && !keyword.erratum && keyword.name != "$ref" && !isAnnotation(keyword.name) {
			return nil, keyword.pos.Errorf("draft-07 ignores %q beside $ref; put both in an allOf", keyword.name)
		}
		if err := p.keyword(s, keyword); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// keyword stores n in s. The metaschema has already checked n's form.
func (p *parser) keyword(s *Schema, n *node) (err error) {
	limits := map[string]*json.Number{
		"minimum": &s.Minimum, "maximum": &s.Maximum, "exclusiveMinimum": &s.Above, "exclusiveMaximum": &s.Below,
		"minLength": &s.MinLength, "maxLength": &s.MaxLength, "minItems": &s.MinItems, "maxItems": &s.MaxItems,
	}
	switch n.name {
	case "description":
		s.Description = n.text
	case "$ref":
		s.Ref, err = p.ref(n)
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
		s.Items, err = p.schema(n)
	case "properties":
		s.Properties, err = p.schemaMap(n)
	case "required":
		s.Required = texts(n)
	case "additionalProperties":
		s.Additional, err = p.schema(n)
	case "allOf":
		s.AllOf, err = p.schemaList(n)
	case "anyOf", "oneOf":
		if s.AnyOf != nil {
			return n.pos.Errorf("anyOf and oneOf cannot stand together; write their intersection as one")
		}
		s.Exclusive = n.name == "oneOf"
		s.AnyOf, err = p.schemaList(n)
	case "not":
		s.Not, err = p.schema(n)
	case "if":
		s.If, err = p.schema(n)
	case "then":
		s.Then, err = p.schema(n)
	default:
		if limit := limits[n.name]; limit != nil {
			*limit = json.Number(n.text)
		} else if n.name == "unevaluatedProperties" && n.text == "false" && p.dialect == draft2020 {
			s.Sealed = true
		} else if !isAnnotation(n.name) && !allowsAll(n) {
			err = n.pos.Errorf("the generator does not understand the keyword %q%s; remove it, and check the rule in your own code",
				n.name, english.DidYouMean(n.name, strings.Fields(keywords)))
		}
	}
	return err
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

func (p *parser) schemaList(n *node) (list []*Schema, err error) {
	list = make([]*Schema, len(n.children))
	for i, c := range n.children {
		if list[i], err = p.schema(c); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (p *parser) schemaMap(n *node) (schemas map[string]*Schema, err error) {
	schemas = make(map[string]*Schema, len(n.children))
	for _, c := range n.children {
		if schemas[c.name], err = p.schema(c); err != nil {
			return nil, err
		}
	}
	return schemas, nil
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
