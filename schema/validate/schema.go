package validate

import (
	"errors"
	"net/url"
	"runtime"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

// A Schema is a tool's inputSchema or outputSchema, compiled. It is safe for
// concurrent use.
type Schema struct {
	document any
	limits   Limits
	// A meter serves one validation at a time. When validations overlap, another
	// is built and kept, up to one for each processor.
	idle chan *meter
}

// Compile compiles a tool's schema under the default [Limits].
//
// The dialect is 2020-12 unless "$schema" declares 2019-09 or draft-07. A "$ref"
// resolves inside the document only: nothing is ever fetched or opened. Patterns
// are ECMA-262, and "format" is not asserted. A schema that breaks these rules or
// its dialect's is an [*Error] whose pointers lead into the schema.
func Compile(schema []byte) (*Schema, error) {
	return Limits{}.Compile(schema)
}

// Compile is like the package's [Compile], under these limits.
func (l Limits) Compile(schema []byte) (*Schema, error) {
	l = l.withDefaults()
	if len(schema) > l.SchemaBytes {
		return nil, pastLimit("SchemaBytes", "the schema has %d bytes, more than %d", len(schema), l.SchemaBytes)
	}
	doc, err := parse(schema, "SchemaDepth", l.SchemaDepth)
	if err != nil {
		return nil, err
	}
	return l.compile(doc.Root)
}

func (l Limits) compile(document any) (*Schema, error) {
	if n := countSubschemas(document); n > l.Subschemas {
		return nil, pastLimit("Subschemas", "the schema has %d objects, arrays and booleans, more than %d", n, l.Subschemas)
	}
	if dialect, ok := jsonvalue.At(document, "$schema").(string); ok && !isSupportedDialect(dialect) {
		return nil, unsupportedDialect("", dialect)
	}
	s := &Schema{document: document, limits: l, idle: make(chan *meter, runtime.GOMAXPROCS(0))}
	m, err := s.newMeter()
	if err != nil {
		return nil, explainSchema(err, document)
	}
	s.idle <- m
	return s, nil
}

// Validate checks a value, such as a result's structuredContent. An invalid one
// is an [*Error]; one that costs too much to check is a [*LimitError].
func (s *Schema) Validate(value []byte) error {
	doc, err := parse(value, "ValueDepth", s.limits.ValueDepth)
	if err != nil {
		return err
	}
	var m *meter
	select {
	case m = <-s.idle:
	default:
		if m, err = s.newMeter(); err != nil {
			return err
		}
	}
	err = m.run(doc)
	select {
	case s.idle <- m:
	default:
	}
	return explain(err, doc.Root)
}

// ValidateArguments is like [Schema.Validate], but reads absent arguments as an
// empty object, as a tool call does.
func (s *Schema) ValidateArguments(arguments []byte) error {
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	return s.Validate(arguments)
}

// documentURL is the base of a schema with no "$id". Nothing lives there.
const documentURL = "mcpwire:///schema.json"

func (s *Schema) newMeter() (*meter, error) {
	m := &meter{limits: s.limits}
	c, err := newCompiler(s.document)
	if err != nil {
		return nil, err
	}
	c.UseRegexpEngine(m.compilePattern)
	if err := checkMetaschema(c); err != nil {
		return nil, err
	}

	// A vocabulary is shown every subschema, even one that only "$dynamicRef"
	// can reach.
	var subschemas []*jsonschema.Schema
	c.AssertVocabs()
	c.RegisterVocabulary(&jsonschema.Vocabulary{
		URL: "mcpwire:///meter",
		Compile: func(ctx *jsonschema.CompilerContext, object map[string]any) (jsonschema.SchemaExt, error) {
			subschema := ctx.Enqueue(nil)
			subschemas = append(subschemas, subschema)
			return nil, admit(subschema, object)
		},
	})
	if m.root, err = c.Compile(documentURL); err != nil {
		return nil, err
	}
	for _, subschema := range subschemas {
		m.attach(subschema)
	}
	return m, nil
}

// newCompiler returns a compiler that knows one document and can load no other.
func newCompiler(document any) (*jsonschema.Compiler, error) {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(nil) // the default opens files
	return c, c.AddResource(documentURL, document)
}

// checkMetaschema has c load its document, which checks it, but compile nothing.
// Once vocabularies are asserted the check would skip "definitions".
func checkMetaschema(c *jsonschema.Compiler) error {
	_, err := c.Compile(documentURL + "#/~")
	if _, loaded := errors.AsType[*jsonschema.InvalidJsonPointerError](err); loaded {
		return nil
	}
	return err
}

// admit refuses a subschema that the validator would compile but we must not run.
func admit(s *jsonschema.Schema, object map[string]any) error {
	pointer, inside := pointerOf(s.Location)
	if !inside {
		return outsideReference(s.Location)
	}
	if dialect, ok := object["$schema"].(string); ok && !isSupportedDialect(dialect) {
		return unsupportedDialect(pointer, dialect)
	}
	// A "$ref" can lead where no metaschema looks, and the validator would divide by zero.
	if s.MultipleOf != nil && s.MultipleOf.Sign() == 0 {
		return invalid(pointer+"/multipleOf", "must be more than 0, not 0")
	}
	return nil
}

// pointerOf returns the JSON pointer in a URL of the document.
func pointerOf(location string) (pointer string, inside bool) {
	document, fragment, _ := strings.Cut(location, "#")
	pointer, err := url.PathUnescape(fragment)
	return pointer, err == nil && document == documentURL
}

func isSupportedDialect(uri string) bool {
	scheme, rest, _ := strings.Cut(strings.TrimSuffix(uri, "#"), "://json-schema.org/")
	return (scheme == "http" || scheme == "https") &&
		(rest == "draft/2020-12/schema" || rest == "draft/2019-09/schema" || rest == "draft-07/schema")
}

func unsupportedDialect(pointer, dialect string) error {
	return invalid(pointer+"/$schema", "must declare JSON Schema 2020-12, 2019-09 or draft-07, not %s", quote(dialect))
}

func outsideReference(target string) error {
	target = strings.TrimPrefix(target, "mcpwire:///")
	return invalid("", `refers to %s, outside the document, which is never loaded: copy it into "$defs"`, quote(target))
}

// explainSchema turns a compiler's error into an [*Error].
func explainSchema(err error, document any) error {
	switch err := err.(type) {
	case *Error:
		return err
	case *jsonschema.LoadURLError:
		return outsideReference(err.URL)
	case *jsonschema.JSONPointerNotFoundError:
		return danglingReference(err.URL)
	case *jsonschema.AnchorNotFoundError:
		return danglingReference(err.Reference)
	case *jsonschema.SchemaValidationError:
		if tree, ok := errors.AsType[*jsonschema.ValidationError](err.Err); ok {
			return reportAt(err.URL, tree, document)
		}
	}
	return invalid("", "is not a usable schema: %.200q", strings.ReplaceAll(err.Error(), documentURL, ""))
}

// reportAt reports the faults of the subschema at a URL.
func reportAt(location string, tree *jsonschema.ValidationError, document any) *Error {
	pointer, _ := pointerOf(location)
	e := report(collect(nil, tree), jsonvalue.At(document, jsonvalue.Path(pointer)...))
	for i := range e.Faults {
		e.Faults[i].Pointer = pointer + e.Faults[i].Pointer
	}
	return e
}

func danglingReference(target string) error {
	return invalid("", "refers to %s, which is not in the document", quote(strings.TrimPrefix(target, documentURL)))
}
