package main

import (
	"cmp"
	"context"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

// taskTools returns those that become tasks for a client that takes them.
func taskTools() []toolset.Entry {
	runner := tasks.NewRunner(tasks.Config{TTL: 10 * time.Minute, PollInterval: 250 * time.Millisecond})
	return []toolset.Entry{
		infer.Func("slow_compute", "Waits for some seconds.", slowCompute).AsTask(runner),
		infer.Func("confirm_delete", "Asks the user whether to delete a file, and deletes nothing.", confirmDelete).Authorize(needsForms).AsTask(runner),
		infer.Func("multi_input", "Shows the user two forms at once.", introduce).Authorize(needsForms).AsTask(runner),
		infer.Func("failing_job", "Reports a failure, which still completes its task.",
			always(failure("The job ran, and went wrong."))).Authorize(needsTasks).AsTask(runner),
		infer.Func("protocol_error_job", "Ends in an internal error, which fails its task.", breakDown).AsTask(runner),
		infer.Func("test_tool_with_task", "Asks the user's name, and only then starts a task that greets them.",
			greetUser).Authorize(needsTasks).Authorize(askNameFirst).AsTask(runner),
	}
}

// needsTasks refuses a modern client that has not declared the extension. A legacy one cannot.
func needsTasks(_ context.Context, c *dispatch.Call) error {
	if c.Revision().Era() == eras.Legacy {
		return nil
	}
	return c.RequireExtension(tasks.Extension)
}

// needsForms refuses at once a client that shows no forms, whose task would only fail later.
func needsForms(_ context.Context, c *dispatch.Call) error {
	anyForm := &mcptypes.ElicitRequest{Params: new(mcptypes.ElicitRequestFormParams)}
	return c.RequireInput(mcptypes.InputRequests{"form": anyForm})
}

// askNameFirst runs before the task begins, which then finds the answer there.
func askNameFirst(ctx context.Context, c *dispatch.Call) error {
	_, err := greetUser(ctx, c, struct{}{})
	return err
}

func breakDown(context.Context, *dispatch.Call, struct{}) (*toolResult, error) {
	return nil, dispatch.Errorf(tables.CodeInternalError, "the job broke down")
}

type seconds float64

func (seconds) JSONSchema() string { return `{"type": "number", "minimum": 0, "maximum": 300}` }

type computation struct {
	Seconds seconds `json:"seconds,omitzero"`
	Label   string  `json:"label,omitzero"`
}

func slowCompute(ctx context.Context, _ *dispatch.Call, a computation) (*toolResult, error) {
	if err := pause(ctx, time.Duration(a.Seconds*seconds(time.Second))); err != nil {
		return nil, err
	}
	return say("%s took %v s.", cmp.Or(a.Label, "That"), a.Seconds), nil
}

type deletion struct {
	Filename string `json:"filename"`
}

func confirmDelete(_ context.Context, c *dispatch.Call, a deletion) (*toolResult, error) {
	answer, err := c.Elicit("delete", yesNoForm("Delete "+a.Filename+"?", "confirm"))
	switch {
	case err != nil:
		return nil, err
	case agreed(answer, "confirm"):
		return say("Would delete %s.", a.Filename), nil
	}
	return say("Would keep %s.", a.Filename), nil
}

func introduce(_ context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
	hostAnswer, hostErr := c.Elicit("host", textForm("Who is the host?", "name"))
	guestAnswer, guestErr := c.Elicit("guest", textForm("Who is the guest?", "name"))
	if err := cmp.Or(hostErr, guestErr); err != nil {
		return nil, err
	}
	host, hasHost := entered(hostAnswer, "name")
	guest, hasGuest := entered(guestAnswer, "name")
	if !hasHost || !hasGuest {
		return failure("It takes two names."), nil
	}
	return say("%s and %s have met.", host, guest), nil
}
