package tools

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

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
	err := jsonvalue.Check(source.Source(), math.MaxInt) // the file's reader has bounded the depth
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
