package validate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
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
//
// It stops after 10,000 faults, or once compiling has taken 4 s and 2 s for each MB
// of the list. A last fault then says which tools were not checked.
func Tools(rev eras.Revision, tools []byte) ([]ToolFault, error) {
	s, err := newSubject(rev, tools)
	if err != nil {
		return nil, err
	}
	if s.text[0] != '[' {
		found := "an object"
		if doc, err := jsonvalue.Parse(s.text, 0); err == nil {
			found = describe(doc.Root)
		}
		return nil, invalid("", "must be an array of tools, not %s", found)
	}
	const maxToolFaults = 10_000
	start, allowed := time.Now(), 4*time.Second+time.Duration(len(tools))*2*time.Microsecond
	c := toolChecker{catalog: s.catalog, named: map[string]int{}}
	for i, tool := range rawjson.Items(s.text) {
		c.index = i
		if len(c.faults) >= maxToolFaults || time.Since(start) > allowed {
			c.fault(RuleSchema, "", fmt.Sprintf("was not checked, nor any later tool: the list is past the limit of %d faults or of %v", maxToolFaults, allowed.Round(time.Second)))
			break
		}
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

func (c *toolChecker) check(tool []byte) error {
	definition, err := c.catalog.definition("Tool")
	if err != nil {
		return err
	}
	for _, fault := range faultsOf((&subject{text: tool, schema: definition}).validate()) {
		rule := RuleDefinition
		if fault.Pointer == "/inputSchema/type" || fault.Pointer == "/outputSchema/type" {
			rule = RuleRootType
		}
		c.fault(rule, fault.Pointer, fault.Message)
	}
	if name, ok := stringAt(tool, "name"); ok {
		c.checkName(name)
	}
	for _, member := range []string{"inputSchema", "outputSchema"} {
		schema := rawjson.Find(tool, member)
		if schema == nil || schema[0] != '{' || definition.Properties[member] == nil {
			continue
		}
		var compact bytes.Buffer // indenting counts against no limit
		if err := json.Compact(&compact, schema); err != nil {
			return err
		}
		_, err := Compile(compact.Bytes())
		for _, fault := range faultsOf(err) {
			c.fault(RuleSchema, "/"+member+fault.Pointer, fault.Message)
		}
		if _, tooLarge := errors.AsType[*LimitError](err); !tooLarge && member == "inputSchema" && c.catalog.revision.Era() == eras.Modern {
			c.checkHeaders(compact.Bytes())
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
