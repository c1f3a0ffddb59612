package peertext_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

func ExampleShorten() {
	fmt.Println(peertext.Shorten("café", 5, "…"), peertext.Shorten("café", 4, "…"))
	// Output: café caf…
}

func ExampleQuote() {
	fmt.Println(peertext.Quote("a\nb", 3), peertext.Quote("a\nbc", 3))
	// Output: "a\nb" "a\nb"...
}

func ExamplePrintable() {
	fmt.Println(peertext.Printable("\x1b[2J\"é\"\n\u202e"))
	// Output: \x1b[2J"é"\n\u202e
}
