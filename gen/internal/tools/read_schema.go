package tools

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A document is an input or output schema. The compiled form has its references
// resolved, in any dialect; the JSON has its order, its prose and its places.
type document struct {
	root       *jsonschema.Schema
	subschemas []*jsonschema.Schema
	json       jsonfile.Value
}

const (
	maxSubschemas   = 20_000 // keeps the time to compile one schema to some seconds
	maxSchemaFaults = 50     // that are sought in one schema, for each costs a compilation
	// maxSearchTime bounds the search for further faults, and apart from it a schema's matching of names.
	maxSearchTime = 5 * time.Second
)

// compile accepts what package validate will at run time. The compiler stops at
// a fault, so to find the next it is run again without the keyword at fault.
func compile(source jsonfile.Value) (*document, []error) {
	d := &document{json: source}
	_, err := jsonvalue.Parse(source.Source(), math.MaxInt) // the file's reader has bounded the depth
	if bad, ok := errors.AsType[*jsonvalue.Error](err); ok {
		return nil, []error{source.At(jsonptr.Split(bad.Pointer)...).Errorf("%w; the limit for both is %d", bad.Cause, jsonvalue.MaxNumber)}
	}
	var faults []error
	start, matching := time.Now(), new(matchClock)
	for rest := source; len(faults) == 0 || len(faults) < maxSchemaFaults && time.Since(start) < maxSearchTime; {
		root, subschemas, err := toolschema.Limits{Subschemas: maxSubschemas}.Compile(rest.Plain(), matching.compilePattern)
		if err == nil {
			d.root, d.subschemas = root, withoutMetaschema(subschemas)
			break
		}
		at, fault := (&document{json: rest}).explain(err)
		faults = append(faults, fault)
		path := jsonptr.Split(strings.TrimPrefix(at.Pointer, source.At().Pointer))
		if _, isDialect := err.(*toolschema.DialectError); isDialect || at == source.At() || !rest.Find(path...).Exists() {
			break
		}
		rest = withoutKeyword(rest, path)
	}
	return d, faults
}

// withoutMetaschema cuts the references to a metaschema. A value that is itself
// a schema stays raw JSON, and is checked at run time.
func withoutMetaschema(subschemas []*jsonschema.Schema) []*jsonschema.Schema {
	isMetaschema := func(s *jsonschema.Schema) bool {
		_, inside := toolschema.Pointer(s.Location)
		return !inside
	}
	for _, s := range subschemas {
		if s.Ref != nil && isMetaschema(s.Ref) {
			s.Ref = nil
		}
	}
	return slices.DeleteFunc(subschemas, isMetaschema)
}

// withoutKeyword removes the member that path leads to. An item is removed with
// its array, so that the other items keep their pointers.
func withoutKeyword(value jsonfile.Value, path []string) jsonfile.Value {
	target := value.Find(path[0])
	return value.Map(func(child jsonfile.Value) jsonfile.Value {
		switch {
		case child != target:
			return child
		case len(path) == 1, len(path) == 2 && child.IsArray():
			return jsonfile.Value{}
		}
		return withoutKeyword(child, path[1:])
	})
}

// explain gives a compiler's error its place, and says what to do.
func (d *document) explain(err error) (jsonfile.Pos, error) {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return d.explainInvalid(invalid)
	}
	at := d.json.At()
	var ref jsonfile.Value
	switch err := err.(type) {
	case *toolschema.LimitError:
		return at, at.Errorf("%w; make the schema smaller, or skip the tool", err)
	case *toolschema.DialectError:
		at = d.json.At(jsonptr.Split(err.Pointer)...)
		return at, at.Errorf("%w; declare one of those, and bring the keywords up to it", err)
	case *toolschema.DivisorError:
		at = d.json.At(jsonptr.Split(err.Pointer)...)
		return at, at.Errorf("%w", err)
	case *toolschema.OutsideError:
		if ref = findReference(d.json, func(ref string) bool { return fileOf(ref) == fileOf(err.Target) }); ref.Exists() {
			return ref.At(), ref.At().Errorf(`refers to %q, outside this schema, which is never loaded: copy it into "$defs"`, ref.Text())
		}
	case *jsonschema.JSONPointerNotFoundError:
		ref = findReference(d.json, func(ref string) bool { return fragment(ref) == fragment(err.URL) })
	case *jsonschema.AnchorNotFoundError:
		ref = findReference(d.json, func(ref string) bool { return fragment(ref) == fragment(err.Reference) })
	}
	if ref.Exists() {
		return ref.At(), ref.At().Errorf("refers to %q, which is not in this schema; add the definition, or correct the reference", ref.Text())
	}
	return at, at.Errorf("not a usable schema: %q", strings.ReplaceAll(err.Error(), toolschema.URL, ""))
}

func (d *document) explainInvalid(invalid *jsonschema.SchemaValidationError) (jsonfile.Pos, error) {
	subschema := d.find(invalid.URL)
	at, keyword := d.json.At(), jsonfile.Value{}
	fault := jsonfile.Explain(func(path ...string) jsonfile.Pos {
		at, keyword = subschema.At(path...), subschema.Find(path...)
		return at
	}, "not valid JSON Schema", invalid.Err)
	if advice := olderDialectAdvice(keyword); advice != "" {
		fault = fmt.Errorf("%w; %s", fault, advice)
	}
	return at, fault
}

// olderDialectAdvice recognises a keyword that is written as an older dialect had it.
func olderDialectAdvice(keyword jsonfile.Value) string {
	switch name, isBool := keyword.Name(), keyword.Kind() == jsonfile.Bool; {
	case name == "items" && keyword.IsArray():
		return `this is a draft-07 tuple: declare "$schema": "http://json-schema.org/draft-07/schema#" at the schema's root, or write "prefixItems"`
	case (name == "exclusiveMinimum" || name == "exclusiveMaximum") && isBool:
		return "a boolean is draft-04's form: give the bound itself"
	case name == "required" && isBool:
		return `a boolean is draft-03's form: list the member's name in its object's "required"`
	}
	return ""
}

// fileOf returns the last name in a reference's path, which resolving it does not change.
func fileOf(ref string) string {
	file, _, _ := strings.Cut(ref, "#")
	return path.Base(file)
}

// findReference returns the first reference, at any depth, whose text matches.
func findReference(value jsonfile.Value, matches func(ref string) bool) jsonfile.Value {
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
	return jsonfile.Value{}
}

// isData reports whether a member holds values, in which keywords mean nothing.
func isData(parent, member jsonfile.Value) bool {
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
func (d *document) find(location string) jsonfile.Value {
	if found := d.json.Find(jsonptr.Split(fragment(location))...); found.Exists() {
		return found
	}
	return d.json
}

// annotation returns a keyword such as "default" from s or from what s stands for.
func (d *document) annotation(s *jsonschema.Schema, keyword string) jsonfile.Value {
	for seen := map[*jsonschema.Schema]bool{}; s != nil && !seen[s]; {
		if found := d.find(s.Location).Find(keyword); found.Exists() {
			return found
		}
		seen[s] = true
		if len(s.AllOf) == 1 {
			s = s.AllOf[0]
		} else {
			s = s.Ref
		}
	}
	return jsonfile.Value{}
}

// nullableNotices names each schema that allows null only in OpenAPI 3.0's words.
func (b *builder) nullableNotices() {
	for _, s := range slices.SortedFunc(slices.Values(b.subschemas), byLocation) {
		if keyword := b.find(s.Location).Find("nullable"); string(keyword.Source()) == "true" && b.expand(s).kinds()&kindNull == 0 {
			b.notices.add(keyword.At().String() + `: null will be refused, for "nullable" is not JSON Schema: add "null" to "type"`)
		}
	}
}

func byLocation(a, b *jsonschema.Schema) int { return strings.Compare(a.Location, b.Location) }

// A matchClock adds up the time that one schema's patterns have run.
type matchClock struct{ used time.Duration }

// A pattern matches the names of members.
type pattern struct {
	*regexp2.Regexp
	clock *matchClock
}

func (c *matchClock) compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := toolschema.Regexp(source)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = time.Second
	return pattern{re, c}, nil
}

// MatchString reports no match once time has run out. The value is still validated at run time.
func (p pattern) MatchString(text string) bool {
	if p.clock.used > maxSearchTime {
		return false
	}
	start := time.Now()
	matched, _ := p.Regexp.MatchString(text)
	p.clock.used += time.Since(start)
	return matched
}
