// Package toolschema says which JSON Schemas a tool may have, and compiles them.
// The generator and the validator both ask it, so that the one accepts what the
// other will run.
package toolschema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// URL is the base of a schema with no "$id". Nothing lives there.
const URL = "mcpwire:///schema.json"

// Dialects names those that a schema may declare.
const Dialects = "JSON Schema 2020-12, 2019-09, draft-07, draft-06 or draft-04"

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

// Compile is [Limits.Compile] under the default limits.
func Compile(document any, patterns jsonschema.RegexpEngine) (root *jsonschema.Schema, subschemas []*jsonschema.Schema, err error) {
	return Limits{}.Compile(document, patterns)
}

// Compile returns the document's root and all of its subschemas, with those of any
// metaschema that it refers to. An error is one of this package's, or else the compiler's.
func (l Limits) Compile(document any, patterns jsonschema.RegexpEngine) (root *jsonschema.Schema, subschemas []*jsonschema.Schema, err error) {
	top, _ := document.(map[string]any)
	if err := checkDialect("", top); err != nil {
		return nil, nil, err
	}
	var size measure
	size.add(document, position{})
	allowed, err := l.check(&size)
	if err != nil {
		return nil, nil, err
	}
	inParts := size.subschemas >= manySubschemas && top != nil && (top["$ref"] == nil || !size.oldDraft) // where it voids its neighbours
	if inParts {
		top = maps.Clone(top) // compileInParts changes it for a moment
		document = top
	}
	c, err := NewCompiler(document)
	if err != nil {
		return nil, nil, err
	}
	run := compilation{engine: patterns, patterns: map[string]jsonschema.Regexp{}, start: time.Now(), allowed: allowed}
	if patterns != nil {
		c.UseRegexpEngine(run.compilePattern)
	}
	if err = checkMetaschema(c); err == nil {
		// A vocabulary is shown every subschema, even one that only "$dynamicRef" can reach.
		c.AssertVocabs()
		c.RegisterVocabulary(&jsonschema.Vocabulary{URL: "mcpwire:///subschemas", Compile: run.visit})
		if inParts {
			root, err = run.compileInParts(c, top, size.oldDraft)
		} else {
			root, err = c.Compile(URL)
		}
	}
	if unloaded, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		err = &OutsideError{unloaded.URL}
	}
	if err = cmp.Or(run.pastLimit, err); err != nil {
		return nil, nil, err
	}
	return root, run.subschemas, nil
}

// A compilation hooks into the compiler, which has no other way to be stopped.
type compilation struct {
	engine     jsonschema.RegexpEngine
	patterns   map[string]jsonschema.Regexp // the compiler asks for each twice
	subschemas []*jsonschema.Schema
	start      time.Time
	allowed    time.Duration
	pastLimit  error // kept here, since the compiler takes it for a fault of the schema
}

func (c *compilation) checkTime() error {
	if c.pastLimit == nil && time.Since(c.start) > c.allowed {
		c.pastLimit = pastLimit("Time", "compiling needs more than %v", c.allowed)
	}
	return c.pastLimit
}

func (c *compilation) compilePattern(source string) (jsonschema.Regexp, error) {
	if err := c.checkTime(); err != nil || c.patterns[source] != nil {
		return c.patterns[source], err
	}
	re, err := c.engine(source)
	if err == nil {
		c.patterns[source] = re
	} else if _, tooLarge := errors.AsType[*LimitError](err); tooLarge {
		c.pastLimit = err
	}
	return re, err
}

func (c *compilation) visit(ctx *jsonschema.CompilerContext, object map[string]any) (jsonschema.SchemaExt, error) {
	subschema := ctx.Enqueue(nil)
	c.subschemas = append(c.subschemas, subschema)
	clampCounts(subschema, object)
	return nil, cmp.Or(c.checkTime(), checkSubschema(subschema, object))
}

// clampCounts corrects a bound such as "maxLength": 1e30, which the compiler wraps around.
func clampCounts(s *jsonschema.Schema, object map[string]any) {
	keywords := [...]string{"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains"}
	for i, count := range [...]*int{s.MinLength, s.MaxLength, s.MinItems, s.MaxItems, s.MinProperties, s.MaxProperties, s.MinContains, s.MaxContains} {
		if count == nil {
			continue
		}
		if number, ok := object[keywords[i]].(json.Number); ok {
			if _, fits := rawjson.ParseDecimal(string(number)).Int64(); !fits {
				*count = math.MaxInt
			}
		}
	}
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
		return nil // only the metaschemas, which the compiler has built in, can be outside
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
		slices.Contains([]string{"draft/2020-12/schema", "draft/2019-09/schema", "draft-07/schema", "draft-06/schema", "draft-04/schema"}, rest)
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
