package dispatch

import (
	"context"
	"fmt"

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
