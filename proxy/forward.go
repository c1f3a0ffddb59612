package proxy

import (
	"context"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// forward takes a client's message to the server.
func (p *Proxy) forward(ctx context.Context, c *dispatch.Call, params codec.Value) (codec.Value, error) {
	if c.ID().IsZero() {
		p.forwardNotification(ctx, c, params)
		return nil, nil
	}
	forward := p.forwardRequest
	if _, isCall := params.(*mcptypes.CallToolRequestParams); isCall && p.config.CheckSchemas != nil {
		forward = p.forwardChecked
	}
	result, err := forward(ctx, c, params)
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
	if isParkingKey(c.State()) {
		return p.resume(ctx, c)
	}
	asks := !isLegacy(c.Revision()) && takesQuestions(c.ClientCapabilities()) && mayNeedInput(params)
	n := p.needOf(ctx, c)
	op := &operation{method: c.Method(), client: n.client, overHTTP: n.overHTTP, exclusive: asks || c.LogLevel() != ""}
	if asks {
		op.questions, op.done = make(chan *question), make(chan struct{})
	}
	op.call.Store(c)
	n.operation = op
	conn, err := p.pool.acquire(ctx, n)
	if err != nil {
		return nil, err
	}
	defer op.outbox.flush(ctx)
	defer p.pool.release(conn)
	if asks && !conn.modern() {
		return p.bridge(ctx, c, op, params)
	}
	return op.run(ctx, c, params)
}
