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
