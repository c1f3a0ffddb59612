// Package toolschema says which JSON Schemas a tool may have, and compiles them.
// The generator and the validator both ask it, so that the one accepts what the
// other will run.
package toolschema

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// URL is the base of a schema with no "$id". Nothing lives there.
const URL = "mcpwire:///schema.json"

// Dialects names those that a schema may declare.
const Dialects = "JSON Schema 2020-12, 2019-09 or draft-07"

// A DialectError is a "$schema" that is none of [Dialects].
type DialectError struct{ Pointer, Dialect string }

func (e *DialectError) Error() string { return fmt.Sprintf("want %s, found %q", Dialects, e.Dialect) }

// An OutsideError is a reference that leaves the document.
type OutsideError struct{ Target string }

func (e *OutsideError) Error() string {
	return fmt.Sprintf("refers to %q, outside the schema", e.Target)
}

// A DivisorError is a "multipleOf" of zero.
type DivisorError struct{ Pointer string }

func (e *DivisorError) Error() string { return "must be more than 0, not 0" }

// NewCompiler returns a compiler that knows one document, at [URL], and can load no other.
func NewCompiler(document any) (*jsonschema.Compiler, error) {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(nil) // the default opens files
	return c, c.AddResource(URL, document)
}

// Compile returns the document's root and all of its subschemas. An error is one
// of this package's, or else the compiler's.
func Compile(document any, patterns jsonschema.RegexpEngine) (root *jsonschema.Schema, subschemas []*jsonschema.Schema, err error) {
	top, _ := document.(map[string]any)
	if err := checkDialect("", top); err != nil {
		return nil, nil, err
	}
	c, err := NewCompiler(document)
	if err != nil {
		return nil, nil, err
	}
	c.UseRegexpEngine(patterns)
	if err = checkMetaschema(c); err == nil {
		// A vocabulary is shown every subschema, even one that only "$dynamicRef" can reach.
		c.AssertVocabs()
		c.RegisterVocabulary(&jsonschema.Vocabulary{
			URL: "mcpwire:///subschemas",
			Compile: func(ctx *jsonschema.CompilerContext, object map[string]any) (jsonschema.SchemaExt, error) {
				subschema := ctx.Enqueue(nil)
				subschemas = append(subschemas, subschema)
				return nil, checkSubschema(subschema, object)
			},
		})
		root, err = c.Compile(URL)
	}
	if unloaded, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		err = &OutsideError{unloaded.URL}
	}
	return root, subschemas, err
}

// checkMetaschema has c load its document, which checks it, but compile nothing.
// Once vocabularies are asserted the check would skip "definitions".
func checkMetaschema(c *jsonschema.Compiler) error {
	_, err := c.Compile(URL + "#/~")
	if _, loaded := errors.AsType[*jsonschema.InvalidJsonPointerError](err); loaded {
		return nil
	}
	return err
}

// checkSubschema refuses a subschema that the validator would compile but we must not run.
func checkSubschema(s *jsonschema.Schema, object map[string]any) error {
	pointer, inside := Pointer(s.Location)
	if !inside {
		return &OutsideError{s.Location} // the compiler has the metaschemas built in
	}
	// A "$ref" can lead where no metaschema looks, and the validator would divide by zero.
	if s.MultipleOf != nil && s.MultipleOf.Sign() == 0 {
		return &DivisorError{pointer + "/multipleOf"}
	}
	return checkDialect(pointer, object)
}

func checkDialect(pointer string, schema map[string]any) error {
	uri, declared := schema["$schema"].(string)
	scheme, rest, _ := strings.Cut(strings.TrimSuffix(uri, "#"), "://json-schema.org/")
	known := (scheme == "http" || scheme == "https") &&
		(rest == "draft/2020-12/schema" || rest == "draft/2019-09/schema" || rest == "draft-07/schema")
	if declared && !known {
		return &DialectError{pointer + "/$schema", uri}
	}
	return nil
}

// Pointer returns the fragment of a location, unescaped, and whether the
// location is in the document.
func Pointer(location string) (pointer string, inside bool) {
	document, fragment, _ := strings.Cut(location, "#")
	pointer, err := url.PathUnescape(fragment)
	if err != nil {
		return fragment, false
	}
	return pointer, document == URL
}

// Regexp compiles an ECMA-262 regular expression. JSON Schema asks for the u
// flag, but many schemas were only ever run without it and hold escapes that it
// forbids, such as \_.
func Regexp(source string) (*regexp2.Regexp, error) {
	stack := regexp2.OptionMaxBacktrackingStackSize(4 << 20)
	re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode, stack)
	if err != nil {
		return regexp2.Compile(source, regexp2.ECMAScript, stack)
	}
	return re, nil
}
