package convert

import (
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// placeholders names the envelope members that were added to a call so that it
// would parse as a frame.
type placeholders []string

// addEnvelope returns text with the jsonrpc and id that its kind needs.
func addEnvelope(text []byte, kind jsonrpc.Kind) ([]byte, placeholders) {
	var added placeholders
	add := func(name, value string) {
		if rawjson.Find(text, name) == nil {
			text, added = rawjson.With(text, []byte(value), name), append(added, name)
		}
	}
	add("jsonrpc", `"2.0"`)
	if kind == jsonrpc.KindRequest {
		add("id", "0")
	}
	return text, added
}

func (p placeholders) removeFrom(text []byte) []byte {
	for _, name := range p {
		text = rawjson.With(text, nil, name)
	}
	return text
}

func (p placeholders) withoutVersion() placeholders {
	return slices.DeleteFunc(p, func(name string) bool { return name == "jsonrpc" })
}

// requireNone fails if anything was added, for a revision that demands it of the input.
func (p placeholders) requireNone(rev eras.Revision) error {
	if len(p) == 0 {
		return nil
	}
	return fault(rev, "/"+p[0], "this required member", "nothing")
}
