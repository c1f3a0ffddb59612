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

func ExampleDidYouMean() {
	for _, name := range []string{"tabel", "CONVERT", "validate"} {
		fmt.Println("unknown command " + name + english.DidYouMean(name, []string{"convert", "gen", "table"}))
	}
	// Output:
	// unknown command tabel (did you mean "table"?)
	// unknown command CONVERT (did you mean "convert"?)
	// unknown command validate
}
