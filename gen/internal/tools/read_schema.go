package tools

import (
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A document is an input or output schema. The compiled form has its references
// resolved, in any dialect; the JSON has its order, its prose and its places.
type document struct {
	root       *jsonschema.Schema
	subschemas []*jsonschema.Schema
	json       load.JSON
}

// maxSubschemas keeps the time to compile one schema to some seconds.
const maxSubschemas = 20_000

// compile accepts what package validate will at run time.
func compile(source load.JSON) (d *document, err error) {
	d = &document{json: source}
	d.root, d.subschemas, err = toolschema.Limits{Subschemas: maxSubschemas}.Compile(source.Plain(), compilePattern)
	if err != nil {
		return nil, d.explain(err)
	}
	// A value that is itself a schema stays raw JSON. The metaschema is checked at run time.
	d.subschemas = slices.DeleteFunc(d.subschemas, isMetaschema)
	for _, s := range d.subschemas {
		if s.Ref != nil && isMetaschema(s.Ref) {
			s.Ref = nil
		}
	}
	return d, nil
}

func isMetaschema(s *jsonschema.Schema) bool {
	_, inside := toolschema.Pointer(s.Location)
	return !inside
}

// explain gives a compiler's error its place.
func (d *document) explain(err error) error {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return d.find(invalid.URL).Explain("not valid JSON Schema", invalid.Err)
	}
	var ref load.JSON
	switch err := err.(type) {
	case *toolschema.LimitError:
		return d.json.At().Errorf("%w", err)
	case *toolschema.DialectError:
		return d.json.At(jsonptr.Split(err.Pointer)...).Errorf("%w", err)
	case *toolschema.DivisorError:
		return d.json.At(jsonptr.Split(err.Pointer)...).Errorf("%w", err)
	case *toolschema.OutsideError:
		if ref = findReference(d.json, func(ref string) bool { return fileOf(ref) == fileOf(err.Target) }); ref.Exists() {
			return ref.At().Errorf(`refers to %q, outside this schema, which is never loaded: copy it into "$defs"`, ref.Text())
		}
	case *jsonschema.JSONPointerNotFoundError:
		ref = findReference(d.json, func(ref string) bool { return fragment(ref) == fragment(err.URL) })
	case *jsonschema.AnchorNotFoundError:
		ref = findReference(d.json, func(ref string) bool { return fragment(ref) == fragment(err.Reference) })
	}
	if ref.Exists() {
		return ref.At().Errorf("refers to %q, which is not in this schema", ref.Text())
	}
	return d.json.At().Errorf("not a usable schema: %q", strings.ReplaceAll(err.Error(), toolschema.URL, ""))
}

// fileOf returns the last name in a reference's path, which resolving it does not change.
func fileOf(ref string) string {
	file, _, _ := strings.Cut(ref, "#")
	return path.Base(file)
}

// findReference returns the first reference, at any depth, whose text matches.
func findReference(value load.JSON, matches func(ref string) bool) load.JSON {
	for _, child := range value.Children() {
		if (child.Name() == "$ref" || child.Name() == "$dynamicRef") && child.Text() != "" && matches(child.Text()) {
			return child
		}
		if isData(value, child) {
			continue
		}
		if found := findReference(child, matches); found.Exists() {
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
	text, _ := toolschema.Pointer(location)
	return text
}

// find returns the JSON at a compiled schema's location, or else the whole schema.
func (d *document) find(location string) load.JSON {
	if found := d.json.Find(jsonptr.Split(fragment(location))...); found.Exists() {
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

// nullableNotices names each schema that allows null only in OpenAPI 3.0's words.
func (b *builder) nullableNotices() {
	for _, s := range slices.SortedFunc(slices.Values(b.subschemas), byLocation) {
		if keyword := b.find(s.Location).Find("nullable"); string(keyword.Source()) == "true" && b.expand(s).kinds()&kindNull == 0 {
			b.notice(keyword.At().String() + `: null will be refused, for "nullable" is not JSON Schema: add "null" to "type"`)
		}
	}
}

func byLocation(a, b *jsonschema.Schema) int { return strings.Compare(a.Location, b.Location) }

// A pattern matches the names of members.
type pattern struct{ *regexp2.Regexp }

func compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := toolschema.Regexp(source)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = time.Second
	return pattern{re}, nil
}

func (p pattern) MatchString(text string) bool {
	matched, _ := p.Regexp.MatchString(text) // one that runs out of time does not match
	return matched
}
