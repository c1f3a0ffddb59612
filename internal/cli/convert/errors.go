package convert

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// An errorShape is the definition of one error or, without a name, of any.
type errorShape struct {
	name string // as in tables.ErrorCode
}

// response converts a whole error response.
func (s errorShape) response(j *job, text []byte) ([]byte, error) {
	m, err := j.parse(text, jsonrpc.KindError)
	if err != nil {
		return nil, err
	}
	if m.Error, err = s.convert(j, m.Error); err != nil {
		return nil, err
	}
	return m.Append(nil)
}

// object converts an error object that stands alone.
func (s errorShape) object(j *job, text []byte) ([]byte, error) {
	var e jsonrpc.Error
	if err := codec.Unmarshal(j.From, text, &e, j.decodeOptions()...); err != nil {
		return nil, err
	}
	unframed := func(pointer string) string { return strings.TrimPrefix(pointer, "/error") }
	return j.rebased(unframed, func() ([]byte, error) {
		converted, err := s.convert(j, &e)
		if err != nil {
			return nil, err
		}
		return codec.Marshal(j.To, converted)
	})
}

// convert checks e and renumbers it. Its pointers start at the frame's root.
func (s errorShape) convert(j *job, e *jsonrpc.Error) (*jsonrpc.Error, error) {
	if s.name != "" {
		if err := s.convertData(j, e); err != nil {
			return nil, err
		}
	}
	if j.From == j.To {
		return e, nil
	}
	translated := tables.Core().TranslateError(e, j.To)
	if translated.Code != e.Code {
		j.note("/error/code", fmt.Sprintf("%d became %d, as %s demands", e.Code, translated.Code, j.To))
	}
	return translated, nil
}

func (s errorShape) convertData(j *job, e *jsonrpc.Error) error {
	code, err := s.at(j.From)
	if err != nil {
		return err
	}
	if e.Code != code.Code {
		return fault(j.From, "/error/code", strconv.FormatInt(code.Code, 10), strconv.FormatInt(e.Code, 10))
	}
	data, err := code.DecodeData(e.Data, j.decodeOptions()...)
	if err != nil {
		return err
	}
	if _, err := s.at(j.To); err != nil || data == nil {
		return err
	}
	e.Data, err = j.within("/error/data", func(j *job, _ []byte) ([]byte, error) {
		return codec.Marshal(j.To, j.downgraded("", data))
	}, nil)
	return err
}

func (s errorShape) at(rev eras.Revision) (tables.ErrorCode, error) {
	for _, code := range tables.Core().ErrorCodes(rev) {
		if code.Name == s.name {
			return code, nil
		}
	}
	return tables.ErrorCode{}, fault(rev, "/error/code", "an error that the revision defines", s.name)
}
