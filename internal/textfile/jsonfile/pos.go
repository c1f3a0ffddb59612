package jsonfile

import "fmt"

// A Pos is a place in a file. A member's place is where its name starts.
type Pos struct {
	File         string
	Line, Column int    // from 1; zero if the place is the whole file
	Pointer      string // a JSON pointer from the root of the file
}

// String returns "file:line:column: pointer", less the parts that p lacks.
func (p Pos) String() string {
	s := p.File
	if p.Line > 0 {
		s += fmt.Sprintf(":%d:%d", p.Line, p.Column)
	}
	if p.Pointer != "" {
		s += ": " + p.Pointer
	}
	return s
}

// Errorf returns an error that names p and then the formatted cause.
func (p Pos) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}
