package genrt

import (
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// A Cause is the kind of an Error.
type Cause uint8

// The causes are described in package codec.
const (
	Invalid Cause = iota
	Missing
	Duplicate
	Unsupported
	Syntax
	Limit
)

func (c Cause) String() string {
	names := [...]string{"invalid", "missing", "duplicate", "unsupported", "syntax", "limit"}
	if int(c) < len(names) {
		return names[c]
	}
	return "Cause(" + strconv.Itoa(int(c)) + ")"
}

// An Error says where and why a value could not be decoded or encoded.
type Error struct {
	Revision eras.Revision // empty for MarshalJSON and UnmarshalJSON
	Pointer  string        // the JSON pointer of the value, or of the missing member
	Offset   int           // in bytes from the start of the input; -1 when encoding
	Cause    Cause
	Expected string
	Found    string
}

func (e *Error) Error() string {
	text := "at " + place(e.Pointer) + ": expected " + e.Expected + ", found " + e.Found
	switch {
	case e.Offset >= 0 && (e.Cause == Syntax || e.Cause == Limit):
		text += " (byte " + strconv.Itoa(e.Offset) + ")"
	case dateOf(e.Revision) != 0:
		text += " (revision " + string(e.Revision) + ")"
	}
	return text
}

// A fault is an Error whose pointer has not been worked out.
type fault struct {
	cause           Cause
	offset          int
	member          string // a missing member of the object at offset
	expected, found string
}

func (f *fault) resolve(rev eras.Revision, prefix string, text []byte) *Error {
	l := locator{text: text}
	return &Error{
		Revision: rev,
		Pointer:  prefix + l.pointer(f.offset, f.member),
		Offset:   f.offset,
		Cause:    f.cause,
		Expected: f.expected,
		Found:    f.found,
	}
}

func missing(offset int, member string) fault {
	return fault{cause: Missing, offset: offset, member: member, expected: "this required member", found: "nothing"}
}

func missingAll(offset int, members []string) fault {
	return fault{cause: Missing, offset: offset, expected: "the member " + anyOf(members), found: "none of them"}
}

// place prints a pointer safely: member names are the peer's text.
func place(pointer string) string {
	if pointer == "" {
		return "the top level"
	}
	quoted := strconv.Quote(peertext.Shorten(pointer, 200))
	return quoted[1 : len(quoted)-1]
}

// anyOf prints `"a", "b" or "c"`.
func anyOf(texts []string) string {
	var quoted []string
	for _, text := range texts {
		if q := peertext.Quote(text); !slices.Contains(quoted, q) {
			quoted = append(quoted, q)
		}
	}
	return english.List(quoted, "or")
}
