package load

import (
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A Pos is a place in an input file.
type Pos = jsonfile.Pos

// readJSON parses a file's content into a tree that errata can edit.
func readJSON(file string, data []byte) (*node, error) {
	root, err := jsonfile.Read(file, data)
	if err != nil {
		return nil, err
	}
	return newNode(root), nil
}

func newNode(value jsonfile.Value) *node {
	n := &node{pos: value.At(), name: value.Name(), kind: value.Kind(), text: value.Text()}
	if n.kind != kindString && n.kind != kindArray && n.kind != kindObject {
		n.text = string(value.Source())
	}
	for _, child := range value.Children() {
		n.children = append(n.children, newNode(child))
	}
	return n
}

// pointerSegments splits a JSON pointer, whose leading slash is optional.
func pointerSegments(pointer string) []string {
	return jsonptr.Split("/" + strings.TrimPrefix(pointer, "/"))
}
