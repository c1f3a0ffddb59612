package peertext_test

import (
	"fmt"
	"strings"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

func ExampleShorten() {
	fmt.Println(peertext.Shorten("café", 5), peertext.Shorten("café", 4))
	// Output: café caf…
}

func ExampleQuote() {
	fmt.Println(peertext.Quote("a\nb\xff"))
	fmt.Println(peertext.Quote(strings.Repeat("x", 81)) == `"`+strings.Repeat("x", 80)+`…"`)
	// Output:
	// "a\nb\xff"
	// true
}

func ExamplePrintable() {
	fmt.Println(peertext.Printable("\x1b[2J\"é\"\n\u202e"))
	// Output: \x1b[2J"é"\n\u202e
}
