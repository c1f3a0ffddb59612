package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

// A console is a command's standard streams.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

// open opens a file argument, where "-" is standard input, and returns the
// name by which messages call it.
func (c console) open(arg string) (file io.ReadCloser, name string, err error) {
	if arg == "-" {
		return io.NopCloser(c.stdin), "<stdin>", nil
	}
	file, err = os.Open(arg)
	return file, arg, err
}

// parseFile reads a file argument whole.
func parseFile[T any](arg string, con console, parse func(name string, data []byte) (T, error)) (none T, err error) {
	file, name, err := con.open(arg)
	if err != nil {
		return none, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return none, err
	}
	return parse(name, data)
}

func (c console) print(text string) error {
	_, err := io.WriteString(c.stdout, text)
	return err
}

// report writes a message on standard error.
func (c console) report(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(c.stderr, peertext.Printable(line))
	}
}
