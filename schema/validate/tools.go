package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// A ToolRule names one rule for tool definitions.
type ToolRule string

// The rules that [Tools] applies.
const (
	// RuleDefinition: the tool fits its revision's Tool definition.
	RuleDefinition ToolRule = "tool-definition"
	// RuleRootType: inputSchema has "type": "object", and so has outputSchema
	// in the legacy era.
	RuleRootType ToolRule = "tool-root-type"
	// RuleSchema: [Compile] accepts inputSchema and outputSchema.
	RuleSchema ToolRule = "tool-schema"
	// RuleHeader: every x-mcp-header annotation is valid, in the modern era.
	RuleHeader ToolRule = "tool-header"
	// RuleName: from 2025-11-25, a name is 1 to 128 of A-Z a-z 0-9 _ - and dot.
	RuleName ToolRule = "tool-name"
	// RuleDuplicateName: no two tools have one name.
	RuleDuplicateName ToolRule = "tool-duplicate-name"
)

// Advisory reports whether the protocol only recommends the rule.
func (r ToolRule) Advisory() bool { return r == RuleName || r == RuleDuplicateName }

// A ToolFault is a broken rule. Its pointer starts at the list of tools.
type ToolFault struct {
	Fault
	Rule  ToolRule
	Index int // of the tool in the list
}

// Tools checks a JSON array of tool definitions, such as the "tools" of a
// tools/list result, and returns the faults in the order of the tools. The error
// is for an unknown revision, or data that is not such an array.
func Tools(rev eras.Revision, tools []byte) ([]ToolFault, error) {
	s, err := newSubject(rev, tools)
	if err != nil {
		return nil, err
	}
	list, ok := s.root.([]any)
	if !ok {
		return nil, invalid("", "must be an array of tools, not %s", describe(s.root))
	}
	c := toolChecker{catalog: s.catalog, named: map[string]int{}}
	for i, tool := range list {
		c.index = i
		if err := c.check(tool); err != nil {
			return nil, err
		}
	}
	return c.faults, nil
}

type toolChecker struct {
	catalog *catalog
	index   int
	named   map[string]int // the first tool with each name
	faults  []ToolFault
}

func (c *toolChecker) fault(rule ToolRule, pointer, message string) {
	c.faults = append(c.faults, ToolFault{Fault{"/" + strconv.Itoa(c.index) + pointer, message}, rule, c.index})
}

func (c *toolChecker) check(value any) error {
	definition, err := c.catalog.definition("Tool")
	if err != nil {
		return err
	}
	for _, fault := range faultsOf(explain(definition.Validate(value), value)) {
		rule := RuleDefinition
		if fault.Pointer == "/inputSchema/type" || fault.Pointer == "/outputSchema/type" {
			rule = RuleRootType
		}
		c.fault(rule, fault.Pointer, fault.Message)
	}
	tool, _ := value.(map[string]any)
	if name, ok := tool["name"].(string); ok {
		c.checkName(name)
	}
	for _, member := range []string{"inputSchema", "outputSchema"} {
		schema, ok := tool[member].(map[string]any)
		if !ok || definition.Properties[member] == nil {
			continue
		}
		data, _ := json.Marshal(schema) // it was parsed from JSON
		_, err := Compile(data)
		for _, fault := range faultsOf(err) {
			c.fault(RuleSchema, "/"+member+fault.Pointer, fault.Message)
		}
		if member == "inputSchema" && c.catalog.revision.Era() == eras.Modern {
			c.checkHeaders(data)
		}
	}
	return nil
}

func faultsOf(err error) []Fault {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Faults
	}
	if e, ok := errors.AsType[*LimitError](err); ok {
		return []Fault{{Message: fmt.Sprintf("is past the %s limit: %s", e.Limit, e.detail)}}
	}
	return nil
}

func (c *toolChecker) checkName(name string) {
	const longest = 128
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."
	if c.catalog.revision >= eras.V20251125 {
		if rest := strings.TrimLeft(name, allowed); rest != "" {
			c.fault(RuleName, "/name", fmt.Sprintf(`should hold only ASCII letters, digits, "_", "-" and ".", not %.1q`, rest))
		} else if name == "" || len(name) > longest {
			c.fault(RuleName, "/name", fmt.Sprintf("should have 1 to %d characters, not %d", longest, len(name)))
		}
	}
	if first, taken := c.named[name]; taken {
		c.fault(RuleDuplicateName, "/name", fmt.Sprintf("should be unique, but tool %d is also named %s", first, peertext.Quote(name)))
	} else {
		c.named[name] = c.index
	}
}

func (c *toolChecker) checkHeaders(inputSchema []byte) {
	_, err := headers.Compile(inputSchema)
	if e, ok := errors.AsType[*headers.AnnotationError](err); ok {
		for _, fault := range e.Faults {
			c.fault(RuleHeader, "/inputSchema"+fault.Pointer, fault.Message)
		}
	}
}
