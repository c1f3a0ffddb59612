package tools

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
	"github.com/mcpwire/mcpwire/internal/toolschema"
	"github.com/mcpwire/mcpwire/schema"
)

// baseline is the oldest revision at which a set reads a definition. A later one
// that demands more must not stop a user's file from generating.
const baseline = "2026-07-28"

// A rule is one revision's definition of a kind of entry.
type rule struct {
	*jsonschema.Schema
	revision string
}

// entryRules compiles the rules for each kind of entry, newest first.
var entryRules = sync.OnceValues(func() (map[contractfile.Kind][]rule, error) {
	rules := map[contractfile.Kind][]rule{}
	for _, revision := range slices.Backward(schema.Revisions()) {
		source, err := schema.Source(revision)
		if err != nil {
			return nil, err
		}
		root, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
		if err != nil {
			return nil, err
		}
		compiler, err := toolschema.NewCompiler(root)
		if err != nil {
			return nil, err
		}
		for _, kind := range contractfile.Kinds() {
			compiled, err := compiler.Compile(toolschema.URL + "#/$defs/" + kind.Definition())
			if err != nil {
				return nil, err
			}
			rules[kind] = append(rules[kind], rule{compiled, string(revision)})
		}
	}
	return rules, nil
})

// checkEntry wants an entry to suit the baseline or a later revision, and every
// earlier one. There a tool's schemas are respelled or left out, and so not checked.
func checkEntry(kind contractfile.Kind, entry jsonfile.Value, rules []rule) (faults []error) {
	value, _ := entry.Plain().(map[string]any)
	causes := map[string]*jsonschema.ValidationError{}
	suitsLater := false
	for _, r := range rules {
		invalid, refused := errors.AsType[*jsonschema.ValidationError](r.Validate(value))
		if r.revision > baseline {
			suitsLater = suitsLater || !refused
			continue
		}
		if refused && !(r.revision == baseline && suitsLater) {
			addCauses(causes, invalid)
		}
		if kind == contractfile.Tool {
			value["inputSchema"] = map[string]any{"type": "object"}
			delete(value, "outputSchema")
		}
	}
	for _, pointer := range slices.Sorted(maps.Keys(causes)) {
		fault := entry.Explain("not a valid "+string(kind), causes[pointer])
		if strings.HasPrefix(pointer, "/inputSchema") || strings.Contains(fault.Error(), "'inputSchema'") {
			fault = fmt.Errorf(`%w; a tool's "inputSchema" must have "type": "object", even if it takes no arguments`, fault)
		}
		faults = append(faults, fault)
	}
	return faults
}

// addCauses keeps the first cause for each place in the value.
func addCauses(causes map[string]*jsonschema.ValidationError, err *jsonschema.ValidationError) {
	for _, cause := range err.Causes {
		addCauses(causes, cause)
	}
	if pointer := jsonptr.Join(err.InstanceLocation); len(err.Causes) == 0 && causes[pointer] == nil {
		causes[pointer] = err
	}
}
