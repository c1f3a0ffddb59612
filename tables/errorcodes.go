package tables

import (
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// An ErrorCode is an error that a revision defines. Two may share a code, as
// ResourceNotFound and InvalidParams do from 2026-07-28 on. As a [Change] it
// joins a table.
type ErrorCode struct {
	Name     string // the same in every revision: "ResourceNotFound"
	Revision eras.Revision
	Code     int64

	// Definition names the error in the revision's schema, if it is there.
	Definition string
	// WholeResponse reports that Definition describes the response, not the error object.
	WholeResponse bool
	// Data is the type of the error's data, or the zero Type if any JSON will do.
	Data Type
	// DataRequired reports that the error must have data.
	DataRequired bool
}

// DecodeData decodes an error's data. It returns nil if the data has no type,
// or is absent and may be.
func (c ErrorCode) DecodeData(data []byte, opts ...codec.Option) (codec.Value, error) {
	row := Row{Revision: c.Revision}
	switch {
	case len(data) == 0 && c.DataRequired:
		return nil, row.missing(atData)
	case len(data) == 0 || c.Data.info == nil:
		return nil, nil
	}
	return row.decode(atData, data, opts, c.Data.info.decode)
}

func (c ErrorCode) apply(b *builder) error {
	if c.Name == "" || c.Revision == "" {
		return fmt.Errorf("the error code %d needs a name and a revision", c.Code)
	}
	if _, taken := b.errorNamed(c.Name, c.Revision); taken {
		return fmt.Errorf("the error %s at %s clashes with one of that name", c.Name, c.Revision)
	}
	b.codes = append(b.codes, c)
	return nil
}

// ReservedCodes is a range in which a revision forbids every code that it does
// not define. As a [Change] it joins a table.
type ReservedCodes struct {
	Revision eras.Revision
	Min, Max int64
}

func (r ReservedCodes) apply(b *builder) error {
	if r.Revision == "" || r.Min > r.Max {
		return fmt.Errorf("the reserved codes from %d to %d need a revision and a range that is not empty", r.Min, r.Max)
	}
	b.reserved = append(b.reserved, r)
	return nil
}

// ErrorCodes returns the errors that a revision defines.
func (t *Table) ErrorCodes(revision eras.Revision) []ErrorCode {
	return slices.DeleteFunc(slices.Clone(t.codes), func(c ErrorCode) bool { return c.Revision != revision })
}

// LookupError returns the error that a code stands for in a revision. Of two
// that share the code, it returns the one that had it first.
func (t *Table) LookupError(code int64, revision eras.Revision) (found ErrorCode, known bool) {
	var oldest eras.Revision
	for _, c := range t.codes {
		if c.Code != code || known && c.Revision >= oldest {
			continue
		}
		if now, ok := t.errorNamed(c.Name, revision); ok && now.Code == code {
			found, known, oldest = now, true, c.Revision
		}
	}
	return found, known
}

func (c *contents) errorNamed(name string, revision eras.Revision) (ErrorCode, bool) {
	for _, code := range c.codes {
		if code.Name == name && code.Revision == revision {
			return code, true
		}
	}
	return ErrorCode{}, false
}

// ForbidsCode reports whether a revision forbids sending a code: one that it
// has retired, or one that it reserves and does not define, such as -32023.
func (t *Table) ForbidsCode(code int64, revision eras.Revision) bool {
	_, defined := t.LookupError(code, revision)
	return !defined && slices.ContainsFunc(t.reserved, func(r ReservedCodes) bool {
		return r.Revision == revision && r.Min <= code && code <= r.Max
	})
}

// TranslateError returns err as a revision wants it: with the revision's own
// code for an error that another revision numbers differently, and with
// [CodeInternalError] for a code that it forbids. The message and the data
// survive. It returns err itself if nothing changes, and never changes err.
//
// A code that the revision defines stays as it is. So -32602 from a modern
// server stays -32602 for a legacy client: the code no longer says whether a
// resource was missing.
func (t *Table) TranslateError(err *jsonrpc.Error, to eras.Revision) *jsonrpc.Error {
	if err == nil {
		return nil
	}
	code := t.translateCode(err.Code, to)
	if code == err.Code {
		return err
	}
	translated := *err
	translated.Code = code
	return &translated
}

func (t *Table) translateCode(code int64, to eras.Revision) int64 {
	if _, defined := t.LookupError(code, to); defined {
		return code
	}
	for _, c := range t.codes {
		if c.Code != code {
			continue
		}
		if renumbered, ok := t.errorNamed(c.Name, to); ok {
			return renumbered.Code
		}
	}
	if t.ForbidsCode(code, to) {
		return jsonrpc.CodeInternalError
	}
	return code
}
