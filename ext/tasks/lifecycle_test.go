package tasks_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

const rev = eras.V20260728

func asking(keys ...string) mcptypes.InputRequests {
	requests := mcptypes.InputRequests{}
	for _, key := range keys {
		requests[key] = &mcptypes.ListRootsRequest{}
	}
	return requests
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encoded(t *testing.T, v codec.Value) string {
	t.Helper()
	text, err := codec.Marshal(rev, v)
	succeeds(t, err)
	return string(text)
}

func TestTransitions(t *testing.T) {
	all := []tasks.Status{tasks.StatusWorking, tasks.StatusInputRequired, tasks.StatusCompleted, tasks.StatusFailed, tasks.StatusCancelled, "pending"}
	for i, want := range []string{"xxxxx.", "xxxxx.", "..x...", "...x..", "....x.", "......"} {
		for j, next := range all {
			if got := all[i].CanBecome(next); got != (want[j] == 'x') {
				t.Errorf("%s can transition %s: %t", all[i], next, got)
			}
		}
	}
}

func TestInput(t *testing.T) {
	task, none := tasks.NewTask(0, 0), json.RawMessage(`{"roots":[]}`)
	succeeds(t, task.NeedInput(asking("a")))
	succeeds(t, task.NeedInput(asking("b")))
	if task.NeedInput(asking("b")) == nil || task.NeedInput(nil) == nil {
		t.Error("a repeated key, or no request at all, was taken")
	}
	snapshot := task.AsResult()
	if taken := task.Answer(mcptypes.InputResponses{"a": none, "z": none}); len(taken) != 1 || task.Status != tasks.StatusInputRequired || len(task.InputRequests) != 1 {
		t.Errorf("took %s, and is now %+v", taken, task)
	}
	if taken := task.Answer(mcptypes.InputResponses{"a": none, "b": none}); len(taken) != 1 || task.Status != tasks.StatusWorking || task.InputRequests != nil {
		t.Errorf("took %s, and is now %+v", taken, task)
	}
	if len(snapshot.InputRequests) != 2 {
		t.Error("the snapshot changed")
	}
}

func TestFinish(t *testing.T) {
	var received jsonrpc.Error
	succeeds(t, json.Unmarshal([]byte(`{"code":-32601,"message":"upstream"}`), &received))
	toolFailure := text("no")
	toolFailure.IsError = new(true)
	for _, c := range []struct {
		result *mcptypes.CallToolResult
		err    error
		code   int64 // 0 if the task completes
	}{
		{toolFailure, nil, 0},
		{nil, nil, tables.CodeInternalError},
		{nil, errors.New("disk full"), tables.CodeInternalError},
		{nil, fmt.Errorf("wrapped: %w", dispatch.Errorf(7, "own")), 7},
		{nil, dispatch.Errorf(tables.CodeResourceNotFound, "gone"), tables.CodeInvalidParams},
		{nil, &received, tables.CodeInternalError},
		{nil, dispatch.Forward(&received), tables.CodeMethodNotFound},
	} {
		task := tasks.NewTask(0, 0)
		succeeds(t, task.NeedInput(asking("a")))
		if err := task.Finish(rev, c.result, c.err); (err != nil) != (c.result == nil && c.err == nil) {
			t.Errorf("%+v: Finish returned %v", c, err)
		}
		result, err := task.Outcome(rev)
		rpc, _ := errors.AsType[*jsonrpc.Error](err)
		if c.code == 0 && !result.GetIsError() || c.code != 0 && (rpc == nil || rpc.Code != c.code || !rpc.Received()) {
			t.Errorf("%+v: the outcome is %v, %v", c, result, err)
		}
		before := encoded(t, task)
		for _, err := range []error{task.Cancel(), task.NeedInput(asking("b")), task.Finish(rev, text("late"), nil), task.Finish(rev, nil, err)} {
			if !errors.Is(err, tasks.ErrEnded) || encoded(t, task) != before || task.InputRequests != nil {
				t.Errorf("%v, and the ended task is now %+v", err, task)
			}
		}
	}
}

func TestOutcomeOfOddTasks(t *testing.T) {
	for want, task := range map[string]tasks.DetailedTask{
		"<nil>":            {Status: tasks.StatusCompleted, Result: []byte(` {"content":[]}`)},
		"at /resultType":   {Status: tasks.StatusCompleted, Result: []byte(`{"resultType":"task","content":[]}`)},
		"at /content":      {Status: tasks.StatusCompleted, Result: []byte(`{"content":5}`)},
		"the result of":    {Status: tasks.StatusCompleted},
		"the error of":     {Status: tasks.StatusFailed},
		"was cancelled":    {Status: tasks.StatusCancelled},
		`"" has not ended`: {Status: tasks.StatusWorking},
	} {
		if _, err := task.Outcome(rev); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestExpired(t *testing.T) {
	task, later := tasks.NewTask(time.Hour, 0), time.Now().Add(2*time.Hour)
	if task.Expired(time.Now()) || !task.Expired(later) || tasks.NewTask(0, 0).Expired(later) {
		t.Error("a task expires after its ttl, and only if it has one")
	}
}

func TestMessagesCarryEveryMember(t *testing.T) {
	const (
		handle = `"createdAt":"a","lastUpdatedAt":"b","taskId":"c","status":"working","pollIntervalMs":1,"statusMessage":"d","ttlMs":2,"x":3`
		detail = `"error":{"code":4,"message":"e"},"inputRequests":{},"result":{}`
	)
	var task tasks.DetailedTask
	succeeds(t, codec.Unmarshal(rev, []byte("{"+handle+","+detail+"}"), &task))
	if want := encoded(t, &task); encoded(t, task.AsResult().Task()) != want || encoded(t, task.AsNotification().Task()) != want {
		t.Error("a member was lost on the way")
	}
	if got := encoded(t, task.Interim().Result); got != `{"resultType":"task",`+handle+"}" {
		t.Errorf("the handle is %s", got)
	}
}

func TestOneTableServesBothKindsOfTask(t *testing.T) {
	table, err := tables.Core().With(tasks.Rows())
	succeeds(t, err)
	old, _ := table.Lookup(tasks.MethodGet, eras.V20251125, tables.Client)
	row, _ := table.Lookup(tasks.MethodGet, rev, tables.Client)
	if !tables.GetTask.Owns(old) || tasks.Get.Owns(old) || tables.GetTask.Owns(row) || !tasks.Get.Owns(row) {
		t.Error("each revision must have its own tasks/get")
	}
	if row.NameFrom != "taskId" || row.Cacheable { // its ttlMs is no cache hint
		t.Errorf("the row is %+v", row)
	}
}
