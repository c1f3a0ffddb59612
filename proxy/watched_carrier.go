package proxy

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/dispatch"
)

// A watchedCarrier tells its connection what the client does not: which requests
// went out, which responses came late, and when the server was lost.
type watchedCarrier struct {
	dispatch.Carrier
	conn              *connection
	connected, failed atomic.Bool
}

func (w *watchedCarrier) Start(receive func([]byte), fail func(error)) {
	w.Carrier.Start(func(frame []byte) {
		w.conn.frames.Add(1)
		receive(frame)
		if w.conn.hasAbandoned.Load() {
			w.conn.noteLateResponse(frame)
		}
	}, func(err error) {
		// The client mends the loss of a session or of its stream itself.
		if !errors.Is(err, dispatch.ErrSessionLost) && !errors.Is(err, dispatch.ErrStreamBroken) {
			w.noteLoss(err)
		}
		fail(err)
	})
}

func (w *watchedCarrier) noteLoss(err error) {
	w.failed.Store(true)
	if w.connected.Load() && w.conn.ctx.Err() == nil {
		w.conn.lost.Store(true)
		w.conn.proxy.log.Error("lost the upstream server", "error", errorText(err))
		w.conn.stop()
	}
}

func (w *watchedCarrier) Send(ctx context.Context, out dispatch.Outbound) error {
	if op := w.conn.operationOf(ctx); op != nil && out.Method == op.method && out.Receive != nil {
		op.sent = append(op.sent, out.ID)
	}
	return w.Carrier.Send(ctx, out)
}

func (w *watchedCarrier) Restart(ctx context.Context) error {
	carrier, able := w.Carrier.(interface{ Restart(context.Context) error })
	if !able {
		return errors.ErrUnsupported
	}
	err := carrier.Restart(ctx)
	w.failed.Store(err != nil)
	return err
}

func (w *watchedCarrier) ReopenStream(ctx context.Context) {
	if carrier, able := w.Carrier.(interface{ ReopenStream(context.Context) }); able {
		carrier.ReopenStream(ctx)
	}
}
