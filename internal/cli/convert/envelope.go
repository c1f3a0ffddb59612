package convert

import (
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A loan names the envelope members that were added to a call so that it
// would parse as a frame.
type loan []string

// lendEnvelope returns text with the jsonrpc and id that its kind needs.
func lendEnvelope(text []byte, kind jsonrpc.Kind) ([]byte, loan, error) {
	var lent loan
	text, err := editObject(text, func(members *codec.Extra) {
		lend := func(name, value string) {
			if members.Get(name) == nil {
				members.Set(name, []byte(value))
				lent = append(lent, name)
			}
		}
		lend("jsonrpc", `"2.0"`)
		if kind == jsonrpc.KindRequest {
			lend("id", "0")
		}
	})
	return text, lent, err
}

func (l loan) takeBack(text []byte) ([]byte, error) {
	return editObject(text, func(members *codec.Extra) {
		for _, name := range l {
			members.Delete(name)
		}
	})
}

func (l loan) withoutVersion() loan {
	return slices.DeleteFunc(l, func(name string) bool { return name == "jsonrpc" })
}

// refuse fails if anything was lent, for a revision that demands it of the input.
func (l loan) refuse(rev eras.Revision) error {
	if len(l) == 0 {
		return nil
	}
	return fault(rev, "/"+l[0], "this required member", "nothing")
}

// editObject rewrites an object's members, keeping their order and their text.
func editObject(text []byte, edit func(members *codec.Extra)) ([]byte, error) {
	var members codec.Extra
	err := genrt.Decode("", text, genrt.Options{}, func(d *genrt.Decoder) {
		for o := d.Object(); d.Next(&o); {
			d.Unknown(&o, &members)
		}
	})
	if err != nil {
		return nil, err
	}
	edit(&members)
	return genrt.Encode("", nil, genrt.Options{}, func(e *genrt.Encoder) {
		if e.Begin(false) {
			e.End(&genrt.Type{}, &members)
		}
	})
}
