package load

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

type kind = jsonfile.Kind

const (
	kindNull   = jsonfile.Null
	kindBool   = jsonfile.Bool
	kindNumber = jsonfile.Number
	kindString = jsonfile.String
	kindArray  = jsonfile.Array
	kindObject = jsonfile.Object
)

// A node is a JSON value that keeps its members' order and its place.
type node struct {
	pos      Pos
	name     string // if it is a member
	kind     kind
	text     string // a string's value, or another scalar's JSON
	children []*node
	erratum  bool // an erratum put it here, so it is JSON Schema 2020-12
}

// index returns the index of the child that a pointer segment names, or -1.
func (n *node) index(segment string) int {
	if n.kind == kindObject {
		return slices.IndexFunc(n.children, func(c *node) bool { return c.name == segment })
	}
	if i, err := strconv.Atoi(segment); err == nil && i >= 0 && i < len(n.children) {
		return i
	}
	return -1
}

// find returns the node that path leads to, or nil.
func (n *node) find(path ...string) *node {
	for _, segment := range path {
		i := n.index(segment)
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// at returns path's place. If nothing is there, the line and column are those
// of the value in which it is missing.
func (n *node) at(path ...string) Pos {
	pos := n.pos
	for i, segment := range path {
		if found := n.find(path[:i+1]...); found != nil {
			pos = found.pos
		} else {
			pos.Pointer += jsonptr.Step(segment)
		}
	}
	return pos
}

func (n *node) want(k kind) error {
	if n.kind != k {
		return n.pos.Errorf("want %s, found %s", k, n.kind)
	}
	return nil
}

// plain returns n as encoding/json would decode it, but with exact numbers.
func (n *node) plain() any {
	switch n.kind {
	case kindObject:
		members := make(map[string]any, len(n.children))
		for _, c := range n.children {
			members[c.name] = c.plain()
		}
		return members
	case kindArray:
		items := make([]any, len(n.children))
		for i, c := range n.children {
			items[i] = c.plain()
		}
		return items
	case kindString:
		return n.text
	case kindNumber:
		return json.Number(n.text)
	case kindBool:
		return n.text == "true"
	}
	return nil
}

// json returns n in one spelling, whatever the file's: compact, members sorted.
func (n *node) json() json.RawMessage {
	text, _ := json.Marshal(n.plain()) // what was read as JSON can be written
	return text
}
