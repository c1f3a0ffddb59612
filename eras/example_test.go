package eras_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/eras"
)

func ExampleParse() {
	r, err := eras.Parse("2025-11-25")
	fmt.Println(r, r.Era(), err)
	// Output: 2025-11-25 legacy <nil>
}

func ExampleNegotiate() {
	served := []eras.Revision{eras.V20250618, eras.V20251125, eras.V20260728}
	fmt.Println(eras.Negotiate(eras.V20250618, served))
	fmt.Println(eras.Negotiate(eras.V20241105, served))
	// Output:
	// 2025-06-18 true
	// 2025-11-25 true
}

func ExampleNewestCommon() {
	fmt.Println(eras.NewestCommon(eras.All(), []eras.Revision{"2099-01-01", "2025-06-18", "2025-03-26"}))
	// Output: 2025-06-18 true
}
