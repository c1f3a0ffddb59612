package dispatch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Call is one request or notification being handled. It reads the same in
// either era. Its handler's goroutines may send through it concurrently, until
// the handler returns.
type Call struct {
	conn      *Conn
	route     *route
	id        jsonrpc.ID
	header    map[string][]string
	rawParams []byte
	meta      *mcptypes.RequestMetaObject
	session   *Session // nil for a modern peer, and for a legacy one that never initialized
	opening   bool     // it is an initialize, and session is the new one
	retried   bool     // its params have state or answers
	input     *input   // nil until the call has to do with input

	mu       sync.Mutex // held while sending
	send     SendFunc
	finished bool
	round    int      // how often a legacy peer has been asked for input
	progress *float64 // the last sent
}

// Method returns the method's name.
func (c *Call) Method() string { return c.route.row.Method }

// Revision returns the revision that the peer speaks in this call.
func (c *Call) Revision() eras.Revision { return c.route.row.Revision }

// ID returns the request's id, which is zero for a notification.
func (c *Call) ID() jsonrpc.ID { return c.id }

// Conn returns the Conn that serves the call.
func (c *Call) Conn() *Conn { return c.conn }

// Header returns [Inbound.Header].
func (c *Call) Header() map[string][]string { return c.header }

// Meta returns the request's _meta, which may be nil.
func (c *Call) Meta() *mcptypes.RequestMetaObject { return c.meta }

// ClientInfo returns what the client said of itself, or nil. Do not change it.
func (c *Call) ClientInfo() *mcptypes.Implementation {
	switch {
	case c.session != nil:
		return &c.session.Info
	case c.Revision().Era() == eras.Modern:
		return c.meta.GetClientInfo()
	}
	return nil
}

// ClientCapabilities returns what the client declared, or nil if that is not
// known. Do not change it.
func (c *Call) ClientCapabilities() *mcptypes.ClientCapabilities {
	switch {
	case c.session != nil:
		return &c.session.Capabilities
	case c.Revision().Era() == eras.Modern:
		return c.meta.GetClientCapabilities()
	}
	return nil
}

// LogLevel returns the lowest level that the peer wants, or "" if it wants no
// logs. A legacy peer gets all until it sets one.
func (c *Call) LogLevel() mcptypes.LoggingLevel {
	if c.Revision().Era() == eras.Modern {
		return c.meta.GetLogLevel()
	}
	return c.conn.logLevel()
}

func (conn *Conn) logLevel() mcptypes.LoggingLevel {
	if session := conn.session.Load(); session != nil && session.LogLevel != "" {
		return session.LogLevel
	}
	return mcptypes.LoggingLevelDebug
}

func passes(level, lowest mcptypes.LoggingLevel) bool {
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
	if !passes(level, c.LogLevel()) {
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
// left out. Changes go through [Publish] instead.
func (c *Call) Notify(ctx context.Context, method string, params codec.Value) error {
	params, err := c.conn.router.typedNotification(c.Revision(), method, params)
	if err != nil {
		return err
	}
	if progress, ok := params.(*mcptypes.ProgressNotificationParams); ok && progress != nil && method == tables.MethodProgress {
		return c.notifyProgress(ctx, *progress)
	}
	if c.Revision().Era() == eras.Modern && (isChange(method) || method == tables.MethodCancelled || method == tables.MethodSubscriptionsAcknowledged) {
		return fmt.Errorf("dispatch: at %s, %s travels only on a subscription", c.Revision(), method)
	}
	return c.conn.router.notify(ctx, c.sendFrame, c.Revision(), c.LogLevel(), method, params)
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
		if !passes(log.Level, lowest) {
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
	if params.ProgressToken = c.meta.GetProgressToken(); params.ProgressToken.IsZero() {
		return nil
	}
	frame, err := c.conn.router.notification(ctx, c.Revision(), tables.MethodProgress, &params)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.progress == nil || params.Progress > *c.progress:
		c.progress = &params.Progress
		return c.sendLocked(ctx, frame)
	case c.round > 0:
		return nil // the handler has started again, where a legacy peer sees one request
	}
	return fmt.Errorf("dispatch: progress must rise, but %v follows %v", params.Progress, *c.progress)
}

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
