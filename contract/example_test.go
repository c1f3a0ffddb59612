package contract_test

import (
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/contract"
)

func ExampleCompare() {
	released, err := contract.ReadFile("testdata/released.json")
	if err != nil {
		log.Fatal(err)
	}
	next, err := contract.ReadFile("testdata/contract.json")
	if err != nil {
		log.Fatal(err)
	}
	changes, err := contract.Compare(released, next)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range changes {
		if c.Witness != nil {
			fmt.Printf("%s: %s %s\n", c.Name, c.Rule, c.Witness)
		}
	}
	// Output: search: input-narrowed {"limit":51,"query":"a"}
}

func ExampleLint() {
	c, err := contract.Parse("tools.json", []byte(`[{"name": "notes.list", "inputSchema": {"type": "object"}}]`))
	if err != nil {
		log.Fatal(err)
	}
	findings, err := contract.Lint(c, contract.LintOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Severity, f.Rule, f.Pointer, f.Host)
	}
	fmt.Println(c.ToolSizes())
	// Output:
	// error name-characters /0/name anthropic,claude-desktop,openai,bedrock
	// 55 [{notes.list 53}]
}

func ExampleFinding_String() {
	c, _ := contract.Parse("prompts.json", []byte(`{"prompts": [{"name": "greet"}, {"name": "greet"}]}`))
	findings, _ := contract.Lint(c, contract.LintOptions{})
	fmt.Println(findings[0])
	// Output: prompts.json:1: warning: /prompts/1/name: prompt "greet": should be unique, but is also on line 1 [duplicate]
}

func ExampleAcceptances() {
	released, _ := contract.Parse("released.json", []byte(`[{"name": "search"}]`))
	next, _ := contract.Parse("next.json", []byte(`[]`))
	changes, _ := contract.Compare(released, next)
	accepted, err := contract.ParseAcceptances("accepted.json", []byte(
		`{"version": 1, "accepted": [{"kind": "tool", "name": "search", "rule": "removed", "reason": "nobody used it"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range accepted.Apply(changes) {
		fmt.Println(c.Name, c.Verdict, c.Accepted)
	}
	// Output: search breaking true
}
