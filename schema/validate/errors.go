package validate

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

// A Fault is one thing wrong at one place.
type Fault struct {
	// Pointer is the JSON pointer of the value at fault, or of the place where
	// a missing member belongs.
	Pointer string
	// Message completes a sentence that begins with the place, such as
	// "must be a string, not the number 7".
	Message string
}

// String is safe to print: a pointer with control characters is quoted.
func (f Fault) String() string {
	place := peertext.Shorten(f.Pointer, 200)
	if place == "" {
		place = "the value"
	} else if strings.ContainsFunc(place, func(r rune) bool { return !strconv.IsPrint(r) }) {
		place = strconv.Quote(place)
	}
	return place + " " + f.Message
}

// An Error says that the input is invalid, and lists its faults.
type Error struct {
	Faults []Fault // never empty; sorted by place
	// Omitted counts further faults, left out once Faults held 1,000 or 4 MiB of
	// text. In a large value, a part that was not looked into counts as one.
	Omitted int
}

// Error gives the first ten faults.
func (e *Error) Error() string {
	shown := e.Faults[:min(len(e.Faults), 10)]
	parts := make([]string, len(shown))
	for i, fault := range shown {
		parts[i] = fault.String()
	}
	if more := len(e.Faults) - len(shown) + e.Omitted; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}

func invalid(pointer, format string, args ...any) *Error {
	return &Error{Faults: []Fault{{Pointer: pointer, Message: fmt.Sprintf(format, args...)}}}
}

// A LimitError says that there is no verdict, because reaching one would have
// passed a limit.
type LimitError struct {
	Limit  string // a field of [Limits], or "Number" or "Pattern" for the fixed bounds on those
	detail string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("validate: past the %s limit: %s", e.Limit, e.detail)
}

func pastLimit(limit, format string, args ...any) *LimitError {
	return &LimitError{Limit: limit, detail: fmt.Sprintf(format, args...)}
}

// parse reads JSON no deeper than depth, the value of the named limit.
func parse(data []byte, limit string, depth int) (jsonvalue.Document, error) {
	doc, err := jsonvalue.Parse(data, depth)
	return doc, explainText(err, limit, depth)
}

// explainText turns a parser's error into one of this package's.
func explainText(err error, limit string, depth int) error {
	failure, failed := errors.AsType[*jsonvalue.Error](err)
	switch {
	case !failed:
		return err
	case errors.Is(err, jsonvalue.ErrDepth):
		return pastLimit(limit, "the JSON is nested more than %d deep", depth)
	case errors.Is(err, jsonvalue.ErrSize):
		return pastLimit("Steps", "the value has too many parts that must be held in memory at once")
	case errors.Is(err, jsonvalue.ErrNumber):
		return pastLimit("Number", "the length or exponent of the number at %s is beyond %d", peertext.Quote(failure.Pointer), jsonvalue.MaxNumber)
	}
	return invalid(failure.Pointer, "%v", failure.Cause)
}
