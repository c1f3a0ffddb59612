package dispatch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func atLeastLevel(level, lowest mcptypes.LoggingLevel) bool {
	order := [...]mcptypes.LoggingLevel{
		mcptypes.LoggingLevelDebug, mcptypes.LoggingLevelInfo, mcptypes.LoggingLevelNotice, mcptypes.LoggingLevelWarning,
		mcptypes.LoggingLevelError, mcptypes.LoggingLevelCritical, mcptypes.LoggingLevelAlert, mcptypes.LoggingLevelEmergency,
	}
	rank := slices.Index(order[:], level)
	return rank < 0 || lowest != "" && rank >= slices.Index(order[:], lowest) // the encoder refuses an unknown level
}

// Log sends data, as encoding/json writes it, if the peer wants that level.
// The server must declare the logging capability.
func (c *Call) Log(ctx context.Context, level mcptypes.LoggingLevel, data any) error {
	if !atLeastLevel(level, c.LogLevel()) {
		return nil
	}
	text, err := json.Marshal(data)
	if err != nil {
		return err
	}
	return c.Notify(ctx, tables.MethodLoggingMessage, &mcptypes.LoggingMessageNotificationParams{Level: level, Data: text})
}

// Progress reports progress if the peer asked for that. It must be more than
// the last. A zero total and an empty message are left out.
func (c *Call) Progress(ctx context.Context, progress, total float64, message string) error {
	return c.Notify(ctx, tables.MethodProgress, &mcptypes.ProgressNotificationParams{Progress: progress, Total: nonZero(total), Message: nonZero(message)})
}

// Notify sends a notification on the request's own stream. Progress gets the
// request's token, and progress or a log that the peer did not ask for is
// left out. Once the peer has cancelled the request it sends nothing, and the
// error is [ErrCancelled] and [ErrClosed]. Changes go through [Publish] instead.
func (c *Call) Notify(ctx context.Context, method string, params codec.Value) error {
	params, err := c.conn.router.typedNotification(c.Revision(), method, params)
	if err != nil {
		return err
	}
	if c.detached != nil {
		c.detached.notify(params)
		return nil
	}
	if progress, ok := params.(*mcptypes.ProgressNotificationParams); ok && progress != nil && method == tables.MethodProgress {
		return c.notifyProgress(ctx, *progress)
	}
	if c.Revision().Era() == eras.Modern && (features.IsChange(method) || method == tables.MethodCancelled || method == tables.MethodSubscriptionsAcknowledged) {
		return fmt.Errorf("dispatch: at %s, %s travels only on a subscription", c.Revision(), method)
	}
	return c.conn.router.notify(ctx, c.sendNotification, c.Revision(), c.LogLevel(), method, params)
}

// typedNotification gives raw params their type, so that the rules for logs and progress hold for them too.
func (r *Router) typedNotification(rev eras.Revision, method string, params codec.Value) (codec.Value, error) {
	row := r.row(method, rev, tables.Server)
	return typedParams(&row, params)
}

func (r *Router) notify(ctx context.Context, send SendFunc, rev eras.Revision, lowest mcptypes.LoggingLevel, method string, params codec.Value) error {
	if log, ok := params.(*mcptypes.LoggingMessageNotificationParams); ok && log != nil {
		if r.config.Capabilities.Logging == nil && r.config.Describe == nil {
			return constantError("dispatch: a server that logs must set Config.Capabilities.Logging")
		}
		if !atLeastLevel(log.Level, lowest) {
			return nil
		}
	}
	frame, err := r.notification(ctx, rev, method, params)
	if err != nil {
		return err
	}
	return send(ctx, frame)
}

func (c *Call) notifyProgress(ctx context.Context, params mcptypes.ProgressNotificationParams) error {
	params.ProgressToken = c.meta.GetProgressToken()
	if params.ProgressToken.IsZero() {
		return nil
	}
	frame, err := c.conn.router.notification(ctx, c.Revision(), tables.MethodProgress, &params)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch err := c.checkCancelled(); {
	case err != nil:
		return err
	case c.progress == nil || params.Progress > *c.progress:
		c.progress = &params.Progress
		return c.sendLocked(ctx, frame)
	case c.round > 0:
		return nil // the handler has started again, where a legacy peer sees one request
	}
	return fmt.Errorf("dispatch: progress must rise, but %v follows %v", params.Progress, *c.progress)
}

// checkCancelled fails once the peer has cancelled the request, and so wants to
// hear no more of it, whatever context the sender passes.
func (c *Call) checkCancelled() error {
	if c.ctx.Err() != nil && context.Cause(c.ctx) == ErrCancelled {
		return fmt.Errorf("%w: %w", ErrClosed, ErrCancelled)
	}
	return nil
}

func (c *Call) sendNotification(ctx context.Context, frame []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.checkCancelled(); err != nil {
		return err
	}
	return c.sendLocked(ctx, frame)
}

// sendFrame also sends after a cancellation, to cancel the call's own requests in turn.
func (c *Call) sendFrame(ctx context.Context, frame []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sendLocked(ctx, frame)
}

func (c *Call) sendLocked(ctx context.Context, frame []byte) error {
	switch {
	case c.finished:
		return fmt.Errorf("%w: the call has been answered", ErrClosed)
	case c.send == nil:
		return ErrUnreachable
	}
	return c.send(ctx, frame)
}

// finish waits for a send that is under way, and lets no other begin.
func (c *Call) finish() {
	c.mu.Lock()
	c.finished = true
	c.mu.Unlock()
}
