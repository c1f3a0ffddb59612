package proxy

import (
	"context"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// forward takes a client's message to the server.
func (p *Proxy) forward(ctx context.Context, c *dispatch.Call, params codec.Value) (result codec.Value, err error) {
	if c.ID().IsZero() {
		p.forwardNotification(ctx, c, params)
		return nil, nil
	}
	if call, ok := params.(*mcptypes.CallToolRequestParams); ok && p.config.CheckSchemas != nil {
		result, err = p.forwardChecked(ctx, c, call)
	} else {
		result, err = p.forwardRequest(ctx, c, params)
	}
	if err != nil {
		return nil, p.errorFor(ctx, c, err)
	}
	switch result := result.(type) {
	case *mcptypes.CallToolResult:
		p.addTextContent(result)
	case *mcptypes.ListToolsResult:
		p.reviewTools(result, c.Revision())
		p.pool.tools(p.groupOf(ctx, c)).add(result.Tools)
	}
	return result, nil
}

func (p *Proxy) forwardNotification(ctx context.Context, c *dispatch.Call, params codec.Value) {
	conn, err := p.pool.acquire(ctx, p.needOf(ctx, c))
	if err != nil {
		p.log.dropped(c.Method(), err)
		return
	}
	defer p.pool.release(conn)
	ctx, cancel := context.WithTimeout(ctx, notifyTimeout)
	defer cancel()
	if err := conn.client.Notify(ctx, c.Method(), params); err != nil {
		p.log.dropped(c.Method(), err)
	}
}

func (p *Proxy) forwardRequest(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
	if strings.HasPrefix(c.State(), suspendedPrefix) {
		return p.resume(ctx, c)
	}
	op := &operation{method: c.Method()}
	op.mayAsk = !isLegacy(c.Revision()) && takesQuestions(c.ClientCapabilities()) && mayNeedInput(params)
	op.exclusive = op.mayAsk || c.LogLevel() != ""
	op.call.Store(c)
	if err := p.begin(ctx, c, op); err != nil {
		return nil, err
	}
	defer op.outbox.flush(ctx)
	defer p.pool.release(op.conn)
	if op.suspendable() {
		return p.runSuspendable(ctx, c, op, params)
	}
	return op.run(c, params)
}
