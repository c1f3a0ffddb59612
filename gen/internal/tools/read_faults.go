package tools

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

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
