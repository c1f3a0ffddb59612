package contractfile

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Format returns the file for some lists of entries, indented so that a change
// shows in a diff. Each entry keeps its spelling. It fails if one is not JSON.
func Format(lists map[Kind][][]byte) ([]byte, error) {
	var members [][]byte
	for _, kind := range Kinds() {
		if entries, listed := lists[kind]; listed {
			members = append(members, fmt.Appendf(nil, "%q:[%s]", kind.List(), bytes.Join(entries, []byte(","))))
		}
	}
	var text bytes.Buffer
	err := json.Indent(&text, fmt.Appendf(nil, "{%s}\n", bytes.Join(members, []byte(","))), "", "  ")
	return text.Bytes(), err
}
