package proof

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// A verdict is what the codec and the reference say together.
type verdict string

const (
	valid   verdict = "valid"
	invalid verdict = "invalid"
	// beyondInt64 is the one exception that parsed JSON can reach: the schema
	// takes any integer, and the codec those that fit its field.
	beyondInt64 verdict = "beyond int64"
)

// judge returns the verdict on data. It fails if the two differ, or if valid
// data does not survive decoding and encoding.
func judge(s subject, data []byte, tree any) (verdict, error) {
	want := s.validate(data)
	if _, isVerdict := errors.AsType[*validate.Error](want); want != nil && !isVerdict {
		return "", fmt.Errorf("the reference has no verdict: %w", want)
	}
	encode, got := s.decode(data)
	switch {
	case want != nil && got != nil:
		return invalid, nil
	case want != nil:
		return "", fmt.Errorf("only the reference refuses it: %w", want)
	case got == nil:
		return valid, checkRoundTrip(s, data, encode)
	case isBeyondInt64(got, tree):
		return beyondInt64, nil
	}
	return "", fmt.Errorf("only the codec refuses it: %w", got)
}

func isBeyondInt64(err error, tree any) bool {
	e, ok := errors.AsType[*codec.Error](err)
	if !ok || !strings.Contains(e.Expected, "64") {
		return false
	}
	number, _ := jsonvalue.At(tree, jsonptr.Split(e.Pointer)...).(json.Number)
	n, ok := new(big.Rat).SetString(string(number))
	return ok && n.IsInt() && !n.Num().IsInt64()
}

// checkRoundTrip wants the same JSON value back, but for members of other
// revisions and for a one-or-many of one.
func checkRoundTrip(s subject, data []byte, encode func() ([]byte, error)) error {
	written, err := encode()
	if isForeignAndEssential(s, data, err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("it decodes but does not encode: %w", err)
	}
	before, err := jsonvalue.Parse(data, codec.DefaultMaxDepth)
	if err != nil {
		return err
	}
	after, err := jsonvalue.Parse(written, codec.DefaultMaxDepth)
	if err != nil {
		return fmt.Errorf("it is written as %s: %w", written, err)
	}
	if jsonvalue.Key(before.Root) == jsonvalue.Key(after.Root) {
		return nil
	}
	foreign, err := s.foreign(data)
	for _, member := range foreign {
		if path := jsonptr.Split(member.Pointer); !isEmbeddedEnvelope(before.Root, path) {
			delete(parentOf(before.Root, path), path[len(path)-1])
		}
	}
	if err == nil && jsonvalue.Key(unwrapSingles(before.Root, after.Root)) != jsonvalue.Key(after.Root) {
		return fmt.Errorf("it comes back changed, as %s", written)
	}
	return errors.Join(err, s.validate(written))
}

// isForeignAndEssential reports the refusal to write a value without a member of
// another revision that changes its meaning.
func isForeignAndEssential(s subject, data []byte, failure error) bool {
	e, _ := errors.AsType[*codec.Error](failure)
	if e == nil || e.Cause != codec.CauseUnsupported {
		return false
	}
	foreign, _ := s.foreign(data)
	return slices.ContainsFunc(foreign, func(member validate.Foreign) bool { return member.Pointer == e.Pointer })
}

func parentOf(tree any, path []string) map[string]any {
	object, _ := jsonvalue.At(tree, path[:len(path)-1]...).(map[string]any)
	return object
}

// isEmbeddedEnvelope reports whether path is the id or jsonrpc of a request
// inside a value. The codec keeps those as unknown members.
func isEmbeddedEnvelope(tree any, path []string) bool {
	return slices.Contains([]string{"id", "jsonrpc"}, path[len(path)-1]) && parentOf(tree, path)["method"] != nil
}

// unwrapSingles changes before where it has a "content" list of one and after has
// a bare object. Were that not a one-or-many, after would be invalid.
func unwrapSingles(before, after any) any {
	switch before := before.(type) {
	case []any:
		for i := range before {
			before[i] = unwrapSingles(before[i], jsonvalue.At(after, fmt.Sprint(i)))
		}
	case map[string]any:
		for name, member := range before {
			_, isBare := jsonvalue.At(after, name).(map[string]any)
			if list, _ := member.([]any); name == "content" && len(list) == 1 && isBare {
				member = list[0]
			}
			before[name] = unwrapSingles(member, jsonvalue.At(after, name))
		}
	}
	return before
}

// checkWritten wants what the codec wrote to be valid, and all of its revision.
func checkWritten(s subject, written []byte) error {
	if err := s.validate(written); err != nil {
		return fmt.Errorf("%s is invalid as %s: %w", written, s, err)
	}
	foreign, err := s.foreign(written)
	for _, member := range foreign {
		doc, _ := jsonvalue.Parse(written, codec.DefaultMaxDepth)
		if !isEmbeddedEnvelope(doc.Root, jsonptr.Split(member.Pointer)) {
			return fmt.Errorf("%s, as %s, has %s of %v", written, s, member.Pointer, member.Revisions)
		}
	}
	return err
}
