package english_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/internal/english"
)

func Example() {
	counts := []string{english.Count(0, "tool"), english.Count(1, "prompt"), english.Count(2, "root")}
	fmt.Println(english.List(counts, "and"))
	fmt.Println(english.List(counts[:1], "and"))
	// Output:
	// 0 tools, 1 prompt and 2 roots
	// 0 tools
}
