// Package convert decodes a JSON value at one revision and encodes it at
// another, given only the name of its definition.
//
// A value's definition has a type in package mcptypes or under ext. A message's
// has none: its envelope is read by package jsonrpc and its body through the table.
package convert

import (
	"errors"
	"fmt"
	"io"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/textfile"
)

// AnyMessage is the definition that takes every JSON-RPC frame.
const AnyMessage = "JSONRPCMessage"

// Options says what to convert, and how.
type Options struct {
	From, To eras.Revision
	Type     string // a definition's name, in any revision
	Lenient  bool   // decode with codec.Lenient
	Lossy    bool   // apply mcptypes.Downgrade
}

// A Converter converts values of one definition.
type Converter struct {
	opts Options
	form form
}

// A form converts the JSON text of one kind of definition.
type form func(j *job, text []byte) ([]byte, error)

// New returns a converter, or an error if no revision defines opts.Type.
func New(opts Options) (*Converter, error) {
	f := resolve(opts.Type, opts.From)
	if f == nil {
		return nil, fmt.Errorf("no published revision defines %q%s", opts.Type, english.DidYouMean(opts.Type, definitions(opts.From)))
	}
	return &Converter{opts, f}, nil
}

// A SyntaxError is input that is not one JSON value within the codec's limits.
type SyntaxError struct {
	Line, Column int
	Err          *codec.Error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %v", e.Line, e.Column, e.Err) }

// Convert reads one JSON value, in any encoding that package textfile knows.
// It returns the value on one line, and a note for each repair and each loss.
// Every JSON pointer, in notes and errors, starts at the root of the input.
func (c *Converter) Convert(r io.Reader) (out []byte, notes []string, err error) {
	// One byte past the limit lets the codec see that it was passed.
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), codec.DefaultMaxBytes+1))
	if err != nil {
		return nil, nil, err
	}
	if err := checkSyntax(text); err != nil {
		return nil, nil, err
	}
	j := &job{Options: c.opts, fromRoot: func(pointer string) string { return pointer }}
	if out, err = c.form(j, text); err != nil {
		return nil, nil, err
	}
	return out, j.notes, nil
}

func checkSyntax(text []byte) error {
	err := genrt.Decode("", text, genrt.Options{}, func(d *genrt.Decoder) { d.Skip() })
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		line, column := textfile.Position(text, fault.Offset)
		return &SyntaxError{line, column, fault}
	}
	return err
}
