package proxy

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func beforeTaskServer(t *testing.T, rev eras.Revision, capabilities string, h dispatch.Handler, settings ...setting) *rig {
	r := dispatch.NewRouter(check.Table(), dispatch.Config{
		Info:         mcptypes.Implementation{Name: "tasks", Version: "1"},
		Revisions:    []eras.Revision{rev},
		Capabilities: *value[mcptypes.ServerCapabilities](t, capabilities),
	})
	r.Fallback(h)
	return newRigBefore(t, overStdio.serve(t, r), settings...)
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

// postAs serves a modern request of a user's, with no socket.
func (r *rig) postAs(user, method, name, members string) string {
	frame := strings.Replace(modernRequest(method, members), `Capabilities":{}`, `Capabilities":{"extensions":{"`+tasks.Extension+`":{}}}`, 1)
	w, req := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(frame))
	req.Header = http.Header{"Authorization": {user}, "Content-Type": {"application/json"},
		headers.ProtocolVersion: {string(modern)}, headers.Method: {method}, headers.Name: {name}}
	r.proxy.ServeHTTP(w, req)
	return w.Body.String()
}

func TestAProcessThatHoldsATaskStays(t *testing.T) {
	const ttl = 2 * time.Hour
	for _, end := range []string{"fetched", "expired"} {
		synctest.Test(t, func(t *testing.T) {
			task := tasks.NewTask(ttl, time.Second)
			r := beforeTaskServer(t, modern, `{"tools":{},"extensions":{"`+tasks.Extension+`":{}}}`,
				func(_ context.Context, c *dispatch.Call, _ codec.Value) (codec.Value, error) {
					if c.Method() == tables.MethodCallTool {
						return nil, task.Interim()
					}
					return task.AsResult(), nil
				}, func(c *Config) { c.MaxConnections = 1 })
			call := func(user string) string { return r.postAs(user, tables.MethodCallTool, "slow", `"name":"slow",`) }
			poll := func() string { return r.postAs("ada", tasks.MethodGet, task.TaskID, `"taskId":"`+task.TaskID+`",`) }

			contains(t, call("ada"), task.TaskID)
			time.Sleep(ttl / 2) // past the idle timeout
			contains(t, poll(), `"working"`)
			contains(t, call("bob"), "all 1 connections")
			equal(t, r.dials.Load(), 1)

			if end == "fetched" {
				must(t, task.Finish(modern, text("at last"), nil))
				contains(t, poll(), "at last")
			} else {
				time.Sleep(ttl / 2)
			}
			contains(t, call("bob"), task.TaskID)
			equal(t, r.dials.Load(), 2)
		})
	}
}

func TestTasksBeyondTheLimitStillHoldAConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var held heldTasks
		for i := range maxHeldTasks + 1 {
			held.note(nil, &mcptypes.CreateTaskResult{Task: mcptypes.Task{TaskID: fmt.Sprint(i)}})
		}
		for i := range maxHeldTasks {
			held.note(&mcptypes.GetTaskPayloadRequestParams{TaskID: fmt.Sprint(i)}, nil)
		}
		equal(t, len(held.expiries), 0)
		equal(t, held.remain(), true)
		time.Sleep(maxTaskHold)
		equal(t, held.remain(), false)
	})
}
