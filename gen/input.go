package gen

import (
	"io"
	"os"
)

// stdin is the name of standard input in messages.
const stdin = "<stdin>"

// readInput reads a file, where "-" is standard input, and returns the name by
// which messages call it.
func readInput(file string) (name string, data []byte, err error) {
	if file == "-" {
		data, err = io.ReadAll(os.Stdin)
		return stdin, data, err
	}
	data, err = os.ReadFile(file)
	return file, data, err
}
