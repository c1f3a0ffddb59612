package tools

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A document is an input or output schema. The compiled form has its references
// resolved, in any dialect; the JSON has its order, its prose and its places.
type document struct {
	root *jsonschema.Schema
	json load.JSON
}

// documentURL is the base of a schema with no "$id". Nothing lives there.
const documentURL = "mcpwire:///schema.json"

// compile accepts what package validate will at run time. That package cannot
// be asked, for it imports generated code.
func compile(source load.JSON) (*document, error) {
	d := &document{json: source}
	if declared := findKeyword(source, func(uri string) bool { return !knownDialect.MatchString(uri) }, "$schema"); declared.Exists() {
		return nil, declared.At().Errorf("want JSON Schema 2020-12, 2019-09 or draft-07, found %q", declared.Text())
	}
	var err error
	if d.root, err = compileAt(source.Plain(), ""); err != nil {
		return nil, d.explain(err)
	}
	// The compiler has the metaschemas built in, so it resolves references to them.
	if ref := findReference(source, func(ref string) bool { return strings.Contains(ref, "://json-schema.org/") }); ref.Exists() {
		return nil, remote(ref)
	}
	return d, nil
}

func compileAt(root any, fragment string) (*jsonschema.Schema, error) {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(nil) // the default opens files
	c.UseRegexpEngine(compilePattern)
	if err := c.AddResource(documentURL, root); err != nil {
		return nil, err
	}
	return c.Compile(documentURL + fragment)
}

var knownDialect = regexp.MustCompile(`^https?://json-schema\.org/(draft/2020-12|draft/2019-09|draft-07)/schema#?$`)

// explain gives a compiler's error its place.
func (d *document) explain(err error) error {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return d.find(invalid.URL).Explain("not valid JSON Schema", invalid.Err)
	}
	var ref load.JSON
	switch err := err.(type) {
	case *jsonschema.LoadURLError:
		ref = findReference(d.json, func(ref string) bool {
			file, _, _ := strings.Cut(ref, "#")
			return file != "" && path.Base(file) == path.Base(err.URL)
		})
		if ref.Exists() {
			return remote(ref)
		}
	case *jsonschema.JSONPointerNotFoundError:
		ref = findReference(d.json, func(ref string) bool { return fragment(ref) == fragment(err.URL) })
	case *jsonschema.AnchorNotFoundError:
		ref = findReference(d.json, func(ref string) bool { return fragment(ref) == fragment(err.Reference) })
	}
	if ref.Exists() {
		return ref.At().Errorf("refers to %q, which is not in this schema", ref.Text())
	}
	return d.json.At().Errorf("not a usable schema: %q", strings.ReplaceAll(err.Error(), documentURL, ""))
}

func remote(ref load.JSON) error {
	return ref.At().Errorf(`refers to %q, outside this schema, which is never loaded: copy it into "$defs"`, ref.Text())
}

func findReference(value load.JSON, matches func(ref string) bool) load.JSON {
	return findKeyword(value, matches, "$ref", "$dynamicRef")
}

// findKeyword returns the first member, at any depth, that has one of the names
// and text that matches.
func findKeyword(value load.JSON, matches func(string) bool, names ...string) load.JSON {
	for _, child := range value.Children() {
		if slices.Contains(names, child.Name()) && child.Text() != "" && matches(child.Text()) {
			return child
		}
		if isData(value, child) {
			continue
		}
		if found := findKeyword(child, matches, names...); found.Exists() {
			return found
		}
	}
	return load.JSON{}
}

// isData reports whether a member holds values, in which keywords mean nothing.
func isData(parent, member load.JSON) bool {
	switch member.Name() {
	case "const", "default", "enum", "examples":
		return parent.Name() != "properties" && parent.Name() != "$defs" && parent.Name() != "definitions"
	}
	return false
}

func fragment(location string) string {
	_, escaped, _ := strings.Cut(location, "#")
	if text, err := url.PathUnescape(escaped); err == nil {
		return text
	}
	return escaped
}

// find returns the JSON at a compiled schema's location, or else the whole schema.
func (d *document) find(location string) load.JSON {
	if found := d.json.Find(jsonvalue.Path(fragment(location))...); found.Exists() {
		return found
	}
	return d.json
}

// annotation returns a keyword such as "default" from s or from what s stands for.
func (d *document) annotation(s *jsonschema.Schema, keyword string) load.JSON {
	for seen := map[*jsonschema.Schema]bool{}; s != nil && !seen[s]; {
		if found := d.find(s.Location).Find(keyword); found.Exists() {
			return found
		}
		if seen[s] = true; len(s.AllOf) == 1 {
			s = s.AllOf[0]
		} else {
			s = s.Ref
		}
	}
	return load.JSON{}
}

// A pattern is an ECMA-262 regular expression, with the u flag if it allows that.
type pattern struct{ *regexp2.Regexp }

func compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		if re, err = regexp2.Compile(source, regexp2.ECMAScript); err != nil {
			return nil, err
		}
	}
	re.MatchTimeout = time.Second
	return pattern{re}, nil
}

func (p pattern) MatchString(text string) bool {
	matched, _ := p.Regexp.MatchString(text) // one that runs out of time does not match
	return matched
}
