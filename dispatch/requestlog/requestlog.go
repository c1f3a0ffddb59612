// Package requestlog logs each request of a [dispatch.Router] or a
// [dispatch.Client] with log/slog. It is apart from dispatch so that only the
// programs that log link slog.
package requestlog

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// maxText bounds each attribute that a peer chooses.
const maxText = 1024

// NewHook returns a hook for [dispatch.WireConfig.Hooks] that writes one record
// when a request has finished, to the logger or else to [slog.Default].
//
// The message is "request served" or "request sent". The attributes are method,
// revision, id, name, outcome, duration, code and error, where they have a
// value. Params and results are never logged. The level is Error for an internal
// error or a request that got no response, Warn for any other refusal or error,
// a tool's included, and Info for the rest.
func NewHook(logger *slog.Logger) dispatch.RequestHook {
	return dispatch.RequestHook{Done: func(ctx context.Context, r *dispatch.RequestInfo) {
		logger, level, message := cmp.Or(logger, slog.Default()), levelOf(r), "request served"
		if r.Outgoing {
			message = "request sent"
		}
		if logger.Enabled(ctx, level) {
			logger.LogAttrs(ctx, level, message, attributes(r)...)
		}
	}}
}

func levelOf(r *dispatch.RequestInfo) slog.Level {
	switch {
	case r.Outcome == dispatch.OutcomeError && (r.Response == nil || r.Response.Code == jsonrpc.CodeInternalError):
		return slog.LevelError
	case r.Outcome == dispatch.OutcomeError, r.Outcome == dispatch.OutcomeRefused, r.Outcome == dispatch.OutcomeToolError:
		return slog.LevelWarn
	}
	return slog.LevelInfo
}

func attributes(r *dispatch.RequestInfo) (attrs []slog.Attr) {
	addText := func(key, text string) {
		if text != "" {
			attrs = append(attrs, slog.String(key, peertext.Shorten(text, maxText)))
		}
	}
	addText("method", r.Method)
	addText("revision", string(r.Revision))
	if text, ok := r.ID.Text(); ok {
		addText("id", text)
	} else if !r.ID.IsZero() {
		addText("id", r.ID.String())
	}
	addText("name", r.Name)
	attrs = append(attrs, slog.String("outcome", string(r.Outcome)), slog.Duration("duration", r.Duration))
	if r.Response != nil {
		attrs = append(attrs, slog.Int64("code", r.Response.Code))
	}
	if r.Err != nil {
		addText("error", fmt.Sprint(r.Err)) // which survives a nil pointer
	}
	return attrs
}
