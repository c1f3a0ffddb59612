package validate

import (
	"errors"
	"runtime"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/toolschema"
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

func (s *Schema) newMeter() (*meter, error) {
	m := &meter{limits: s.limits}
	root, subschemas, err := toolschema.Compile(s.document, m.compilePattern)
	if err != nil {
		return nil, err
	}
	m.root = root
	for _, subschema := range subschemas {
		m.attach(subschema)
	}
	return m, nil
}

// explainSchema turns a compiler's error into an [*Error].
func explainSchema(err error, document any) error {
	switch err := err.(type) {
	case *toolschema.DialectError:
		return invalid(err.Pointer, "must declare %s, not %s", toolschema.Dialects, peertext.Quote(err.Dialect))
	case *toolschema.DivisorError:
		return invalid(err.Pointer, "%v", err)
	case *toolschema.OutsideError:
		target := strings.TrimPrefix(err.Target, "mcpwire:///")
		return invalid("", `refers to %s, outside the document, which is never loaded: copy it into "$defs"`, peertext.Quote(target))
	case *jsonschema.JSONPointerNotFoundError:
		return danglingReference(err.URL)
	case *jsonschema.AnchorNotFoundError:
		return danglingReference(err.Reference)
	case *jsonschema.SchemaValidationError:
		if tree, ok := errors.AsType[*jsonschema.ValidationError](err.Err); ok {
			return reportAt(err.URL, tree, document)
		}
	}
	return invalid("", "is not a usable schema: %.200q", strings.ReplaceAll(err.Error(), toolschema.URL, ""))
}

// reportAt reports the faults of the subschema at a URL.
func reportAt(location string, tree *jsonschema.ValidationError, document any) *Error {
	pointer, _ := toolschema.Pointer(location)
	e := report(collect(nil, tree), jsonvalue.At(document, jsonptr.Split(pointer)...))
	for i := range e.Faults {
		e.Faults[i].Pointer = pointer + e.Faults[i].Pointer
	}
	return e
}

func danglingReference(target string) error {
	return invalid("", "refers to %s, which is not in the document", peertext.Quote(strings.TrimPrefix(target, toolschema.URL)))
}
