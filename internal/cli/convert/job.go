package convert

import (
	"errors"
	"fmt"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A job is the conversion of one input.
type job struct {
	Options
	notes []string
	// fromRoot turns a pointer into the part at hand into one from the input's root.
	fromRoot func(pointer string) string
}

// rebased runs convert on a part of the input. Its pointers are mapped by rebase.
func (j *job) rebased(rebase func(pointer string) string, convert func() ([]byte, error)) ([]byte, error) {
	outer := j.fromRoot
	j.fromRoot = func(pointer string) string { return outer(rebase(pointer)) }
	out, err := convert()
	j.fromRoot = outer
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		fault.Pointer = rebase(fault.Pointer)
	}
	return out, err
}

// within converts text, which is the part of the input at prefix.
func (j *job) within(prefix string, f form, text []byte) ([]byte, error) {
	return j.rebased(func(pointer string) string { return prefix + pointer }, func() ([]byte, error) { return f(j, text) })
}

func (j *job) note(pointer, text string) {
	j.notes = append(j.notes, "at "+j.fromRoot(pointer)+": "+text)
}

func (j *job) decodeOptions() []codec.Option {
	if !j.Lenient {
		return nil
	}
	return []codec.Option{codec.Lenient(func(repair codec.Repair) {
		repair.Pointer = j.fromRoot(repair.Pointer)
		j.notes = append(j.notes, repair.String())
	})}
}

// downgraded returns v, which is at prefix, as it is to be encoded.
func (j *job) downgraded(prefix string, v codec.Value) codec.Value {
	if !j.Lossy {
		return v
	}
	v, changes := mcptypes.Downgrade(j.To, v)
	for _, change := range changes {
		change.Pointer = j.fromRoot(prefix + change.Pointer)
		j.notes = append(j.notes, change.String())
	}
	return v
}

// sameNameOnly ends the refusal to convert between the core's tasks and the extension's.
const sameNameOnly = ", which shares only its name with this revision's"

// valueForm converts a definition that has a Go type at rev.
func valueForm(definition string, rev eras.Revision) form {
	return func(j *job, text []byte) ([]byte, error) {
		v, _ := shipped.New(rev, definition)
		if err := codec.Unmarshal(j.From, text, v, j.decodeOptions()...); err != nil {
			return nil, err
		}
		if _, ok := shipped.New(j.To, definition); ok && !v.WireType().In(j.To) {
			return nil, fault(j.To, "", "a type that this revision has", "the "+definition+" of "+string(j.From)+sameNameOnly)
		}
		out, err := codec.Marshal(j.To, j.downgraded("", v))
		if err == nil {
			err = j.checkTagKept(text, out)
		}
		return out, err
	}
}

// checkTagKept fails if a result has lost the tag that says it is not final. The
// definitions that all results share take any tag, so the codec lets it go.
func (j *job) checkTagKept(in, out []byte) error {
	const member, final = "resultType", "complete"
	tag := rawjson.Find(in, member)
	if j.From.Era() == eras.Legacy || tag == nil || tag[0] != '"' || rawjson.Text(tag) == final || rawjson.Find(out, member) != nil {
		return nil
	}
	return fault(j.To, "/"+member, `"`+final+`", the only kind of result that this revision has`, fmt.Sprintf("%.80q", rawjson.Text(tag)))
}

// fault is an error in the words of the codec, so that all read alike.
func fault(rev eras.Revision, pointer, expected, found string) error {
	return &codec.Error{Revision: rev, Pointer: pointer, Offset: -1, Expected: expected, Found: found}
}
