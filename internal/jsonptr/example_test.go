package jsonptr_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

func Example() {
	pointer := jsonptr.Join([]string{"a/b", "", "0"}) + jsonptr.Step("~1")
	fmt.Printf("%s %q %q\n", pointer, jsonptr.Split(pointer), jsonptr.Split(""))
	// Output: /a~1b//0/~01 ["a/b" "" "0" "~1"] []
}
