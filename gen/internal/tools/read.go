package tools

import (
	"bytes"
	"errors"
	"maps"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/toolschema"
	"github.com/mcpwire/mcpwire/schema"
)

// A definition is one checked tool.
type definition struct {
	name          string
	json          load.JSON
	input, output *document // output may be nil
}

func read(root load.JSON) ([]*definition, error) {
	list, err := findList(root)
	if err != nil {
		return nil, err
	}
	rules, err := toolRules()
	if err != nil {
		return nil, err
	}
	var definitions []*definition
	lines := map[string]int{}
	for _, tool := range list.Children() {
		d, err := readTool(tool, rules)
		if err != nil {
			return nil, err
		}
		if first, taken := lines[d.name]; taken {
			return nil, tool.At("name").Errorf("a second tool named %q; the first is on line %d", d.name, first)
		}
		lines[d.name] = tool.At("name").Line
		definitions = append(definitions, d)
	}
	return definitions, nil
}

func findList(root load.JSON) (load.JSON, error) {
	for _, list := range []load.JSON{root, root.Find("tools"), root.Find("result", "tools")} {
		if list.IsArray() {
			return list, nil
		}
	}
	if failure := root.Find("error", "message"); failure.Exists() {
		return root, root.At("error").Errorf("want a list of tools, found the error response %q", failure.Text())
	}
	return root, root.At().Errorf(`want an array of tools, {"tools": [...]}, or a response whose result is that`)
}

// laterPages returns a notice if the file is one page of a longer list.
func laterPages(root load.JSON) []string {
	for _, cursor := range []load.JSON{root.Find("nextCursor"), root.Find("result", "nextCursor")} {
		if cursor.Text() != "" {
			return []string{cursor.At().String() + ": the list has more pages, whose tools are not generated"}
		}
	}
	return nil
}

// toolRules compiles every revision's definition of a tool, since the tools
// will be listed at each.
func toolRules() (rules []*jsonschema.Schema, err error) {
	for _, revision := range schema.Revisions() {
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
		rule, err := compiler.Compile(toolschema.URL + "#/$defs/Tool")
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func readTool(tool load.JSON, rules []*jsonschema.Schema) (d *definition, err error) {
	if err := checkDefinition(tool, rules); err != nil {
		return nil, err
	}
	d = &definition{name: tool.Find("name").Text(), json: tool}
	d.input, err = compile(tool.Find("inputSchema"))
	if err != nil {
		return nil, err
	}
	if output := tool.Find("outputSchema"); output.Exists() {
		d.output, err = compile(output)
		if err != nil {
			return nil, err
		}
	}
	return d, checkHeaders(d.input.json)
}

// checkDefinition holds the tool's schemas to the newest rule alone: for an
// older peer they are respelled or left out.
func checkDefinition(tool load.JSON, rules []*jsonschema.Schema) error {
	const complaint = "not a valid tool"
	newest, value := len(rules)-1, tool.Plain()
	if err := rules[newest].Validate(value); err != nil {
		return tool.Explain(complaint, err)
	}
	rest := maps.Clone(value.(map[string]any))
	rest["inputSchema"] = map[string]any{"type": "object"}
	delete(rest, "outputSchema")
	for _, rule := range rules[:newest] {
		if err := rule.Validate(rest); err != nil {
			return tool.Explain(complaint, err)
		}
	}
	return nil
}

// checkHeaders refuses a tool that an HTTP client would have to drop.
func checkHeaders(input load.JSON) error {
	_, err := headers.Compile(input.Source())
	if broken, ok := errors.AsType[*headers.AnnotationError](err); ok {
		fault := broken.Faults[0]
		return input.At(jsonptr.Split(fault.Pointer)...).Errorf("%s", fault.Message)
	}
	if err != nil {
		return input.At().Errorf("%w", err)
	}
	return nil
}
