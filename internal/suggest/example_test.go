package suggest_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/internal/suggest"
)

func ExampleHint() {
	for _, name := range []string{"tabel", "CONVERT", "validate"} {
		fmt.Println("unknown command " + name + suggest.Hint(name, []string{"convert", "gen", "table"}))
	}
	// Output:
	// unknown command tabel (did you mean "table"?)
	// unknown command CONVERT (did you mean "convert"?)
	// unknown command validate
}
