package validate

import (
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/toolschema"
	"github.com/mcpwire/mcpwire/schema/validate/internal/plan"
)

// A Schema is a tool's inputSchema or outputSchema, compiled. It is safe for
// concurrent use.
type Schema struct {
	plan   *plan.Plan
	root   *jsonschema.Schema
	limits Limits

	// The reference runs only where the plan gives no "valid", under a meter.
	document any
	patterns map[string]*pattern // filled while the first meter is built
	// A meter serves one validation at a time. When validations overlap, another
	// is built and kept, up to one for each processor.
	idle idleMeters
}

// Compile compiles a tool's schema under the default [Limits].
//
// The dialect is 2020-12 unless "$schema" declares 2019-09 or draft 7, 6 or 4. A
// "$ref" leads into the document or to one of those metaschemas: nothing is ever
// fetched or opened. Patterns are ECMA-262, and "format" is not asserted. A schema
// that breaks these rules or its dialect's is an [*Error] whose pointers lead into
// the schema.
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
	s := &Schema{document: doc.Root, limits: l, patterns: map[string]*pattern{}}
	m, err := s.newMeter(func(root *jsonschema.Schema) { s.root, s.plan = root, plan.Compile(root) })
	if err != nil {
		return nil, err
	}
	s.idle.put(m)
	return s, nil
}

// Validate checks a value, such as a result's structuredContent. An invalid one
// is an [*Error]; one that costs too much to check is a [*LimitError].
func (s *Schema) Validate(value []byte) (err error) {
	v := startValidation(&s.limits, s, value)
	defer v.finish(&err)
	if v.checker.Valid(s.plan) {
		return nil
	}
	if err := v.checkText(); err != nil {
		return err
	}
	v.findFaults(s.root, s.plan)
	return v.verdict()
}

// ValidateArguments is like [Schema.Validate], but reads absent arguments as an
// empty object, as a tool call does.
func (s *Schema) ValidateArguments(arguments []byte) error {
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	return s.Validate(arguments)
}

// explainSchema turns a compiler's error into an [*Error].
func explainSchema(err error, document any) error {
	switch err := err.(type) {
	case *toolschema.LimitError:
		return &LimitError{Limit: err.Limit, detail: err.Detail}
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
func reportAt(location string, tree *jsonschema.ValidationError, document any) (err error) {
	v := startValidation(&messageLimits, nil, nil)
	defer v.finish(&err)
	pointer, _ := toolschema.Pointer(location)
	path := jsonptr.Split(pointer)
	v.addFaults(path, tree, jsonvalue.At(document, path...))
	return v.verdict()
}

func danglingReference(target string) error {
	return invalid("", "refers to %s, which is not in the document", peertext.Quote(strings.TrimPrefix(target, toolschema.URL)))
}
