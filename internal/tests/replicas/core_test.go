package replicas

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func (c *client) beginCore(o order, ttl *int64) mcptypes.Task {
	c.t.Helper()
	_, err := c.call("work", o, &mcptypes.TaskMetadata{TTL: ttl})
	interim, ok := errors.AsType[*tables.Interim](err)
	if !ok {
		c.t.Fatalf("got no task, but %v", err)
	}
	synctest.Wait()
	return interim.Result.(*mcptypes.CreateTaskResult).Task
}

func (c *client) coreStatus(id string) mcptypes.TaskStatus {
	return must(dispatch.Do(c.t.Context(), c, tables.GetTask, &mcptypes.GetTaskRequestParams{TaskID: id})).Status
}

func (c *client) coreResult(id string) (*mcptypes.GetTaskPayloadResult, error) {
	return dispatch.Do(c.t.Context(), c, tables.GetTaskPayload, &mcptypes.GetTaskPayloadRequestParams{TaskID: id})
}

func wantJSON(t *testing.T, v any, parts ...string) {
	t.Helper()
	text := string(must(json.Marshal(v)))
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %s", text, part)
		}
	}
}

func TestEachRevisionIsToldOfItsOwnTasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		for _, rev := range eras.All() {
			c := r.dial(t, rev, "")
			declared, tools := must(c.Connect(t.Context())).Capabilities, must(dispatch.Do(t.Context(), c, tables.ListTools, nil)).Tools
			_, extension := declared.Extensions[tasks.Extension]
			if extension != (rev.Era() == eras.Modern) || (declared.Tasks != nil) != (rev == core) || (tools[0].Execution != nil) != (rev == core) {
				t.Errorf("%s is told of %s and %s", rev, must(json.Marshal(declared)), must(json.Marshal(tools[0])))
			}
			if rev == core {
				wantJSON(t, declared.Tasks, `{"cancel":{},"requests":{"tools":{"call":{}}}}`)
				wantJSON(t, []any{tools[0].Execution, tools[1].Execution, tools[2].Execution}, `[{"taskSupport":"optional"},{"taskSupport":"required"},null]`)
			}
		}
	})
}

func TestCoreTask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(cluster)
		a, b := shared.start(t, tasks.Config{}), shared.start(t, tasks.Config{})
		viaA, viaB := a.dial(t, core, "ann"), b.dial(t, core, "ann")

		task := viaA.beginCore(order{Ask: 1, Seconds: 5}, new(int64(60000)))
		wantJSON(t, task, `"status":"working"`, `"ttl":60000`, `"pollInterval":500`)
		wantJSON(t, viaB.coreStatus(task.TaskID), "input_required")
		_, err := b.dial(t, core, "bo").coreResult(task.TaskID)
		wantError(t, err, tables.CodeInvalidParams, "no task")
		related := `"io.modelcontextprotocol/related-task":{"taskId":"` + task.TaskID + `"}`
		wantJSON(t, must(viaB.coreResult(task.TaskID)), `"structuredContent":{"name":"Ann"}`, related)
		wantJSON(t, <-viaB.forms, related)
		wantJSON(t, viaA.coreStatus(task.TaskID), "completed")
		_, err = dispatch.Do(t.Context(), viaA, tables.CancelTask, &mcptypes.CancelTaskRequestParams{TaskID: task.TaskID})
		wantError(t, err, tables.CodeInvalidParams, "completed")

		for _, o := range []order{{Fault: "tool"}, {Seconds: -1}} {
			task = viaA.beginCore(o, new(int64(1<<62)))
			wantJSON(t, task, `"ttl":3600000`)
			wantJSON(t, viaB.coreStatus(task.TaskID), "failed")
			wantJSON(t, must(viaB.coreResult(task.TaskID)), `"isError":true`)
		}

		task = viaA.beginCore(order{Seconds: 600}, nil)
		wantJSON(t, must(dispatch.Do(t.Context(), viaB, tables.CancelTask, &mcptypes.CancelTaskRequestParams{TaskID: task.TaskID})), `"status":"cancelled"`)
		_, err = viaA.coreResult(task.TaskID)
		wantError(t, err, tables.CodeInvalidParams, "cancelled")

		_, err = viaA.call("plain", order{}, new(mcptypes.TaskMetadata))
		wantError(t, err, tables.CodeMethodNotFound, "cannot be called as a task")
		_, err = viaA.call("only_task", order{}, nil)
		wantError(t, err, tables.CodeMethodNotFound, "must be called as a task")
	})
}

func TestTypedCallCancelsTheCoreTaskThatItLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		if _, err := onlyTask.Call(ctx, r.dial(t, core, "").Client, order{Seconds: 600}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		if cause := <-r.stopped; cause != tasks.ErrCancelled {
			t.Errorf("the work stopped for %v", cause)
		}
	})
}
