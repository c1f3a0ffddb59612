package hosts

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

func ExampleCheck() {
	tools, _ := jsonfile.Read("tools.json", []byte(`[{"name": ""}]`))
	for _, f := range Check(tools, []string{"bedrock"}, "") {
		fmt.Printf("%s: %s\n", f.Place.At(), f.Message)
	}
	// Output: tools.json:1:3: /0/name: an empty name is refused by bedrock: give the tool a name
}

func TestEveryRuleHasAHostAnEffectAndADatedSource(t *testing.T) {
	table := loadTable()
	for _, s := range table.Sources {
		if _, err := time.Parse(time.DateOnly, s.Read); err != nil || s.Where == "" {
			t.Errorf("the source %s lacks a date or a place", s.Name)
		}
	}
	for _, c := range table.Constructs {
		if c.About == "" || c.Rewrite == "" {
			t.Errorf("%s lacks a description or a rewrite", c.Name)
		}
		for name, r := range c.Rules {
			if !slices.Contains(Names(), name) || table.source(r) < 0 || !slices.Contains([]effect{accepts, alters, refuses}, r.Effect) {
				t.Errorf("%s for %s: %+v", c.Name, name, r)
			}
		}
	}
}

func TestManualIsCurrent(t *testing.T) {
	if page, err := os.ReadFile("../../../docs/hosts.md"); err != nil || strings.ReplaceAll(string(page), "\r", "") != Markdown() {
		t.Errorf("docs/hosts.md is out of date: run make generate (%v)", err)
	}
}

func TestPropertiesAreCountedAtEveryDepth(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, `,"p%d":{}`, i)
	}
	tools, _ := jsonfile.Read("f", []byte(`[{"inputSchema":{"additionalProperties":false,"properties":{"a":{"properties":{`+text.String()[1:]+`}}}}}]`))
	if !slices.ContainsFunc(Check(tools, []string{"openai-strict"}, ""), func(f Finding) bool { return f.Construct == "property-count" }) {
		t.Error("5,001 properties pass")
	}
}
