package dispatch

import (
	"bytes"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// responseID returns the id of text that is meant as a response but may not be
// JSON, or the zero ID. The ids of this package's requests are integers.
func responseID(text []byte) jsonrpc.ID {
	var id []byte
	isResponse := false
	for name, value := range rawjson.Members(text) {
		switch string(name) {
		case "method":
			return jsonrpc.ID{}
		case "id":
			id = value
		case "jsonrpc", "result", "error":
			isResponse = true
		}
	}
	if id == nil && isResponse {
		id = trailingID(text)
	}
	n, err := strconv.ParseInt(string(id), 10, 64)
	if err != nil || !isResponse {
		return jsonrpc.ID{}
	}
	return jsonrpc.IntID(n)
}

// trailingID finds an id at the end of an object whose quotes or brackets do not pair up.
func trailingID(text []byte) []byte {
	const longestTail = 100
	tail := bytes.Join(bytes.Fields(text[max(0, len(text)-longestTail):]), nil)
	tail, closed := bytes.CutSuffix(tail, []byte("}"))
	tail = bytes.TrimSuffix(tail, []byte(`,"jsonrpc":"2.0"`))
	start := bytes.LastIndex(tail, []byte(`,"id":`))
	if !closed || start < 0 {
		return nil
	}
	return tail[start+len(`,"id":`):]
}
