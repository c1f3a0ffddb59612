package replicas

import (
	"context"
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
	"github.com/mcpwire/mcpwire/toolset"
)

func TestTypedCallEndsAlikeWithAndWithoutTasks(t *testing.T) {
	for name, way := range map[string]struct {
		tool       *toolset.Tool[order, receipt]
		rev        eras.Revision
		extensions []string
	}{
		"extension":    {work, modern, []string{tasks.Extension}},
		"no extension": {work, modern, nil},
		"core task":    {onlyTask, core, nil},
		"no core task": {work, core, nil},
		"before tasks": {onlyTask, eras.V20250618, nil},
	} {
		inBubble(t, name, func(t *testing.T) {
			c := new(cluster).start(t, tasks.Config{}).dial(t, way.rev, "ann", way.extensions...)
			call := func(o order) (receipt, error) { return way.tool.Call(t.Context(), c.Client, o) }
			for o, want := range map[order]string{{Seconds: 60}: "<nobody>", {Ask: 3}: "Ann"} {
				if got, err := call(o); got.Name != want {
					t.Errorf("%+v: got %+v, %v", o, got, err)
				}
			}
			if len(c.forms) != 3 {
				t.Errorf("asked %d times", len(c.forms))
			}
			_, err := call(order{Fault: "tool"})
			if failure, ok := errors.AsType[*toolset.Error](err); !ok || failure.Error() != "no luck" {
				t.Errorf("got %v", err)
			}
			_, err = call(order{Fault: "protocol"})
			wantError(t, err, 4711, "out of order")
			for _, fault := range []string{"output", "panic"} {
				_, err = call(order{Fault: fault})
				wantError(t, err, tables.CodeInternalError, "internal error")
			}
		})
	}
}

func TestRefusedCallsMakeNoTask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		if result, err := r.dialForTasks(t).call("work", order{Seconds: -1}, nil); !result.GetIsError() {
			t.Errorf("got %v, %v", result, err)
		}
		_, err := r.dial(t, modern, "").call("only_task", order{}, nil)
		wantError(t, err, tables.CodeMissingRequiredClientCapability, tasks.Extension)
	})
}

func TestOnlyTheOwnerSeesATask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		owner := r.dialForTasks(t)
		id := owner.begin(order{Ask: 1})
		for _, user := range []string{"bo", ""} {
			other := r.dial(t, modern, user, tasks.Extension)
			_, err := other.get(id)
			for _, err := range []error{err, other.cancel(id), other.answer(id, `{"name":"Bo"}`)} {
				wantError(t, err, tables.CodeInvalidParams, tasks.NotFound(id).Message)
			}
			if granted, _, _ := tasks.GetTaskIDs(modern, &other.follow(id).Granted); len(granted) > 0 {
				t.Errorf("%q may follow %q", user, granted)
			}
		}
		if task := must(owner.get(id)); task.Status != tasks.StatusInputRequired {
			t.Errorf("the task is %s", task.Status)
		}
	})
}

func TestTaskIsAnsweredAndCancelledThroughOtherReplicas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(cluster)
		a, b, c := shared.start(t, tasks.Config{}), shared.start(t, tasks.Config{}), shared.start(t, tasks.Config{})
		id := a.dialForTasks(t).begin(order{Ask: 1, Seconds: 600})
		viaB, viaC := b.dialForTasks(t), c.dialForTasks(t)
		follower := viaC.follow(id)

		wantError(t, viaB.answer(id, `{"name":5}`), tables.CodeInvalidParams, "name")
		follower.wants()
		if err := viaB.answer(id, `{"name":"Bo"}`); err != nil {
			t.Fatal(err)
		}
		if heard := follower.drain(); len(heard) == 0 || heard[0] != "working" {
			t.Errorf("heard %q", heard)
		}
		time.Sleep(10 * lease)
		if task := must(viaC.get(id)); task.Status != tasks.StatusWorking || task.GetStatusMessage() != "halfway" {
			t.Errorf("the task is %s: %q", task.Status, task.GetStatusMessage())
		}
		follower.drain()
		if err := errors.Join(viaB.cancel(id), viaC.cancel(id)); err != nil {
			t.Fatal(err)
		}
		follower.wants("cancelled")
		if len(a.stopped) == 0 || <-a.stopped != tasks.ErrCancelled {
			t.Error("the work was not cancelled at once")
		}
	})
}

func TestTaskOfALostReplicaFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(cluster)
		a, b := shared.start(t, tasks.Config{}), shared.start(t, tasks.Config{})
		viaA, viaB := a.dialForTasks(t), b.dialForTasks(t)
		followed, polled := viaA.begin(order{Ask: 1}), viaA.begin(order{Seconds: 600})
		follower := viaB.follow(followed)
		a.goOffline()

		start := time.Now()
		_, err := tasks.Wait(t.Context(), viaB.Client, polled)
		wantError(t, err, tables.CodeInternalError, "has stopped")
		if took := time.Since(start); took < lease/2 || took > lease+time.Second {
			t.Errorf("it failed after %v", took)
		}
		time.Sleep(time.Second)
		follower.wants("failed")
		if len(a.stopped) == 0 || !errors.Is(<-a.stopped, errNetwork) {
			t.Error("the lost replica works on")
		}
	})
}

func TestTaskOutlastsABriefOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		c := r.dialForTasks(t)
		id := c.begin(order{Seconds: 1})
		r.goOffline()
		time.AfterFunc(lease/3, func() { r.offline.Store(false) })
		if _, err := tasks.Wait(t.Context(), c.Client, id); err != nil {
			t.Error(err)
		}
	})
}

func TestTaskFailsAfterALongOutageThoughItsWorkRunsOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		c := r.dialForTasks(t)
		id := c.begin(order{Seconds: 120, Fault: "ignores its context"})
		r.goOffline()
		time.Sleep(2 * lease)
		r.offline.Store(false)
		if task := must(c.get(id)); task.Status != tasks.StatusFailed {
			t.Errorf("the task is %s", task.Status)
		}
		time.Sleep(120 * time.Second)
	})
}

func TestOneUserCannotTakeEveryPlaceByDefault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		ann := r.dialForTasks(t)
		for range (tasks.StoreLimits{}).OrDefaults().TasksPerOwner {
			ann.begin(order{Ask: 1})
		}
		r.dial(t, modern, "bo", tasks.Extension).begin(order{})
	})
}

func TestTaskExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{TTL: time.Minute})
		c := r.dialForTasks(t)
		id := c.begin(order{Seconds: 600})
		time.Sleep(59 * time.Second)
		follower := c.follow(id)
		time.Sleep(2 * time.Second)
		_, err := c.get(id)
		wantError(t, err, tables.CodeInvalidParams, "no task")
		follower.wants("failed")
		if cause := <-r.stopped; cause != tasks.ErrExpired {
			t.Errorf("the work stopped for %v", cause)
		}
	})
}

func TestLimitsAndShutdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(cluster)
		shared.store.Limits.TasksPerOwner = 2
		r := shared.start(t, tasks.Config{MaxRunning: 1, MaxBytes: 1 << 14})
		ann, bo := r.dialForTasks(t), r.dial(t, modern, "bo", tasks.Extension)
		refused := func(c *client, o order, text string) {
			t.Helper()
			_, err := work.Call(t.Context(), c.Client, o)
			wantError(t, err, tables.CodeInternalError, text)
		}
		refused(ann, order{Fault: "large"}, "the limit is 16384 bytes")
		ann.begin(order{})
		refused(ann, order{}, "2 tasks of this owner")
		id := bo.begin(order{Seconds: 600})
		refused(bo, order{}, "the limit is 1")

		grace, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		if err := r.runner.Shutdown(grace); err != context.DeadlineExceeded {
			t.Errorf("got %v", err)
		}
		_, err := must(bo.get(id)).Task().Outcome(modern)
		wantError(t, err, tables.CodeInternalError, "shut down")
		refused(bo, order{}, "shutting down")
	})
}

// A release must go on reading this text.
func TestStoredTaskOfVersion1(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const stored = `{"version":1,"revision":"2026-07-28","owner":"YW5u","changes":1,"leaseEnds":0,"task":{"taskId":"a","status":"completed",
			"createdAt":"2000-01-01T00:00:00Z","lastUpdatedAt":"2000-01-01T00:00:00Z","ttlMs":1000,"result":{"content":[{"type":"text","text":"kept"}]}}}`
		shared := new(cluster)
		c := shared.start(t, tasks.Config{}).dialForTasks(t)
		for id, data := range map[string]string{"a": stored, "newer": strings.Replace(stored, "1", "2", 1), "broken": "{"} {
			if err := shared.store.Create(t.Context(), id, "", []byte(data), time.Hour); err != nil {
				t.Fatal(err)
			}
			if task, err := c.get(id); id != "a" {
				wantError(t, err, tables.CodeInternalError, "")
			} else if !strings.Contains(string(task.GetResult()), "kept") {
				t.Errorf("got %v, %v", task, err)
			}
		}
	})
}

func TestMistakes(t *testing.T) {
	handler := new(replica).work
	forbidden := toolset.Define[order, receipt](`{"name": "a", "execution": {"taskSupport": "forbidden"},` + schemas)
	runner := tasks.NewRunner(tasks.Config{})
	for want, entry := range map[string]toolset.Entry{
		"a nil runner":        work.Handle(handler).AsTask(nil),
		"forbidden":           forbidden.Handle(handler).AsTask(runner),
		"is empty":            toolset.Entry{}.AsTask(runner),
		"a millisecond or mo": work.Handle(handler).AsTask(tasks.NewRunner(tasks.Config{TTL: -1})),
	} {
		r := dispatch.NewRouter(nil, dispatch.Config{Info: info})
		if toolset.Register(r, entry); r.Err() == nil || !strings.Contains(r.Err().Error(), want) {
			t.Errorf("got %v, want %q", r.Err(), want)
		}
	}
	for _, table := range []*tables.Table{tables.Core().Era(eras.Legacy), tables.Core().Era(eras.Modern), must(tables.Core().With(tasks.Rows()))} {
		r := dispatch.NewRouter(table, dispatch.Config{Info: info})
		if toolset.Register(r, work.Handle(handler).AsTask(runner)); r.Err() != nil {
			t.Errorf("at %s: %v", r.Revisions(), r.Err())
		}
	}
	if tool := must(work.Definition()); tool.Execution.GetTaskSupport() == mcptypes.TaskSupportOptional {
		t.Error("AsTask changed the Tool")
	}
}
