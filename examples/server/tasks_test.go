package main

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func takesTasks() dispatch.ClientConfig {
	return dispatch.ClientConfig{Capabilities: mcptypes.ClientCapabilities{Extensions: map[string]json.RawMessage{tasks.Extension: []byte(`{}`)}}}
}

func startTask(t *testing.T, c *dispatch.Client, name, arguments string) string {
	t.Helper()
	_, err := call(t, c, name, arguments)
	created := tasks.Created(err)
	if created == nil {
		t.Fatalf("%s made no task: %v", name, err)
	}
	return created.TaskID
}

func TestTasksEnd(t *testing.T) {
	everywhere(t, modern, func(t *testing.T, s setting) {
		c := s.helpful(s.dial(t, takesTasks()))
		run := func(name, arguments string) (codec.Value, error) {
			return tasks.Wait(t.Context(), c, startTask(t, c, name, arguments))
		}
		holds(t, "That took 0 s")(run("slow_compute", ""))
		holds(t, "Would delete a.txt")(run("confirm_delete", `{"filename":"a.txt"}`))
		holds(t, "Hello, my name!")(run("test_tool_with_task", ""))
		holds(t, `"isError":true`)(run("failing_job", ""))
		fails(t, tables.CodeInternalError)(run("protocol_error_job", ""))
	})
}

func TestTasksNeedCapabilities(t *testing.T) {
	s, refused := setting{rev: modern}, fails(t, tables.CodeMissingRequiredClientCapability)
	refused(call(t, s.dial(t, dispatch.ClientConfig{}), "failing_job", ""))
	config := takesTasks()
	refused(call(t, s.dial(t, config), "multi_input", ""))
	config.Capabilities.Elicitation = &mcptypes.ElicitationCapability{URL: []byte(`{}`)}
	refused(call(t, s.dial(t, config), "multi_input", ""))
}

// follow returns the statuses that the server announces from now on.
func follow(t *testing.T, c *dispatch.Client, id string) <-chan tasks.Status {
	var filter mcptypes.SubscriptionFilter
	if err := tasks.SetTaskIDs(modern, &filter, []string{id}); err != nil {
		t.Fatal(err)
	}
	statuses := make(chan tasks.Status, 16)
	t.Cleanup(must(c.Listen(t.Context(), filter, func(_ context.Context, _ string, p codec.Value) {
		statuses <- p.(*tasks.TaskStatusNotificationParams).Status
	})).Close)
	return statuses
}

func TestTaskTakesAnswersOneByOne(t *testing.T) {
	everywhere(t, modern, func(t *testing.T, s setting) {
		c := s.helpful(s.dial(t, takesTasks()))
		id := startTask(t, c, "multi_input", "")
		for task, err := range tasks.Poll(t.Context(), c, id) {
			if must(task, err).Status == tasks.StatusInputRequired {
				break
			}
		}
		statuses := follow(t, c, id)
		update := func(key, response string) (codec.Value, error) {
			return dispatch.Do(t.Context(), c, tasks.Update, &tasks.UpdateTaskRequestParams{TaskID: id, InputResponses: mcptypes.InputResponses{key: []byte(response)}})
		}
		fails(t, tables.CodeInvalidParams)(update("host", `{"action":"shrug"}`))
		must(update("stranger", `{"action":"shrug"}`))
		must(update("host", `{"action":"accept","content":{"name":"Ann"}}`))
		must(update("host", `{"action":"accept","content":{"name":"Too late"}}`))
		must(update("guest", `{"action":"accept","content":{"name":"Bo"}}`))
		for _, want := range []tasks.Status{tasks.StatusInputRequired, tasks.StatusWorking, tasks.StatusCompleted} {
			if got := next(t, statuses); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		holds(t, "Ann and Bo")(tasks.Wait(t.Context(), c, id))
	})
}

func TestTaskIsCancelled(t *testing.T) {
	everywhere(t, modern, func(t *testing.T, s setting) {
		c := s.dial(t, takesTasks())
		id := startTask(t, c, "slow_compute", `{"seconds":300}`)
		statuses := follow(t, c, id)
		for range 2 {
			must(dispatch.Do(t.Context(), c, tasks.Cancel, &tasks.CancelTaskRequestParams{TaskID: id}))
		}
		if got := next(t, statuses); got != tasks.StatusCancelled {
			t.Errorf("got %s", got)
		}
		holds(t, `"status":"cancelled"`)(dispatch.Do(t.Context(), c, tasks.Get, &tasks.GetTaskRequestParams{TaskID: id}))
		fails(t, tables.CodeInvalidParams)(dispatch.Do(t.Context(), c, tasks.Cancel, &tasks.CancelTaskRequestParams{TaskID: "nothing"}))
	})
}
