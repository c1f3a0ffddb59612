package check

import (
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// An idSet holds the ids that each side has used. Integers, which mostly come
// in a row, take a bit each.
type idSet map[idBlock]uint64

type idBlock struct {
	isClient bool
	first    jsonrpc.ID
}

func blockOf(sender tables.Sender, id jsonrpc.ID) (block idBlock, bit uint64) {
	if n, isInt := id.Int(); isInt {
		return idBlock{sender == tables.Client, jsonrpc.IntID(n &^ 63)}, 1 << (n & 63)
	}
	return idBlock{sender == tables.Client, id}, 1
}

func (s idSet) has(sender tables.Sender, id jsonrpc.ID) bool {
	block, bit := blockOf(sender, id)
	return s[block]&bit != 0
}

func (s idSet) add(sender tables.Sender, id jsonrpc.ID) {
	const longestText = 128
	if text, _ := id.Text(); len(text) <= longestText {
		block, bit := blockOf(sender, id)
		putBounded(s, block, s[block]|bit)
	}
}

// idOf returns the id or token that a JSON value spells, or the zero ID.
func idOf(value []byte) (id jsonrpc.ID) {
	if value == nil || id.UnmarshalJSON(value) != nil {
		return jsonrpc.ID{}
	}
	return id
}
