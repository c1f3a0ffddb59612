package proxy

import (
	"context"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func beforeTaskServer(t *testing.T, rev eras.Revision, capabilities string, h dispatch.Handler) *rig {
	r := dispatch.NewRouter(check.Table(), dispatch.Config{
		Info:         mcptypes.Implementation{Name: "tasks", Version: "1"},
		Revisions:    []eras.Revision{rev},
		Capabilities: *value[mcptypes.ServerCapabilities](t, capabilities),
	})
	r.Fallback(h)
	return newRigBefore(t, overStdio.serve(t, r))
}

func TestModernTasksPass(t *testing.T) {
	const extension = `{"tools":{},"extensions":{"` + tasks.Extension + `":{}}}`
	task := tasks.NewTask(time.Minute, time.Millisecond)
	r := beforeTaskServer(t, modern, extension, func(_ context.Context, c *dispatch.Call, _ codec.Value) (codec.Value, error) {
		if c.Method() == tables.MethodCallTool {
			return nil, task.Interim()
		}
		err := task.Finish(modern, text("at last"), nil)
		return task.AsResult(), err
	})
	result, err := tasks.CallTool(t.Context(), r.newUserWith(modern, overHTTP, extension).Client, &mcptypes.CallToolRequestParams{Name: "slow"})
	must(t, err)
	equal(t, textOf(result), "at last")
}

func TestLegacyTasksPass(t *testing.T) {
	r := beforeTaskServer(t, legacy, `{"tools":{},"tasks":{"requests":{"tools":{"call":{}}}}}`,
		func(_ context.Context, c *dispatch.Call, _ codec.Value) (codec.Value, error) {
			if c.Method() == tables.MethodCallTool {
				return raw(`{"task":{"taskId":"t1","status":"working","createdAt":"2026-01-01T00:00:00Z","lastUpdatedAt":"2026-01-01T00:00:00Z","ttl":null}}`), nil
			}
			return raw(`{"content":[{"type":"text","text":"at last"}]}`), nil
		})
	u := r.newUser(legacy, overStdio)
	created, err := u.Request(t.Context(), tables.MethodCallTool, raw(`{"name":"slow","task":{}}`))
	must(t, err)
	contains(t, describe("", created), `"taskId":"t1"`)
	result, err := u.Request(t.Context(), tables.MethodGetTaskPayload, raw(`{"taskId":"t1"}`))
	must(t, err)
	contains(t, describe("", result), "at last")

	_, err = r.newUserWith(modern, overStdio, `{"extensions":{"`+tasks.Extension+`":{}}}`).Request(t.Context(), tables.MethodGetTask, raw(`{"taskId":"t1"}`))
	equal(t, rpcError(t, err).Code, tables.CodeMethodNotFound)

	server, err := r.newUser(eras.V20250618, overStdio).Connect(t.Context())
	must(t, err)
	equal(t, server.Capabilities.Tasks, nil)
}
