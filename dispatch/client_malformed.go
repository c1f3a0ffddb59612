package dispatch

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// receiveMalformed fails the requests that an unreadable frame was meant to
// answer, which would else wait for ever. If there are none it reports the frame.
func (c *Client) receiveMalformed(ctx context.Context, text []byte, salvaged *jsonrpc.Message, fault error) {
	failure := outcome{err: fmt.Errorf("dispatch: the server sent a malformed frame: %w", fault)}
	settled := salvaged.Kind.IsResponse() && c.pending.settle(salvaged.ID, failure)
	settled = settled || c.pending.settle(responseID(text), failure)
	for _, item := range rawjson.Items(text) {
		settled = c.pending.settle(responseID(item), failure) || settled
	}
	if !settled {
		c.report(ctx, failure.err)
	}
}

// responseID returns the id of text that is meant as a response but may not be
// JSON, or the zero ID. This client's ids are integers.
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
