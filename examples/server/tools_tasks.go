package main

import (
	"cmp"
	"context"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

// tools returns those that become tasks for a client that takes them.
func (s *taskStore) tools() []toolset.Entry {
	brokeDown := dispatch.Errorf(tables.CodeInternalError, "the job broke down")
	return []toolset.Entry{
		infer.Func("slow_compute", "Waits for some seconds.", s.slowCompute),
		infer.Func("confirm_delete", "Asks the user whether to delete a file, and deletes nothing.", s.confirmDelete).Authorize(needsForms),
		infer.Func("multi_input", "Shows the user two forms at once.", s.runs(introduce)).Authorize(needsForms),
		infer.Func("failing_job", "Reports a failure, which still completes its task.",
			s.runs(endWith(failure("The job ran, and went wrong."), nil))).Authorize(needsTasks),
		infer.Func("protocol_error_job", "Ends in an internal error, which fails its task.", s.runs(endWith(nil, brokeDown))),
		infer.Func("test_tool_with_task", "Asks the user's name, and only then starts a task that greets them.", s.greetLater).Authorize(needsTasks),
	}
}

// run does a job in a task if the client takes tasks, and else before it returns.
func (s *taskStore) run(ctx context.Context, c *dispatch.Call, work job) (*toolResult, error) {
	if c.Revision().Era() == eras.Modern && ext.Declared(c.ClientCapabilities(), tasks.Extension) {
		return nil, s.start(ctx, c.Revision(), work)
	}
	return work(ctx, func(f forms) (all answers, pending error) {
		all = answers{}
		for key, form := range f {
			answer, err := c.Elicit(key, form)
			all[key], pending = answer, cmp.Or(pending, err)
		}
		return all, pending
	})
}

func (s *taskStore) runs(work job) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
		return s.run(ctx, c, work)
	}
}

// needsTasks refuses a modern client that has not declared the extension. A legacy one cannot.
func needsTasks(_ context.Context, c *dispatch.Call) error {
	if c.Revision().Era() == eras.Legacy {
		return nil
	}
	return c.RequireExtension(tasks.Extension)
}

// needsForms refuses a client that shows no forms. The router would, but it cannot see what a task asks.
func needsForms(_ context.Context, c *dispatch.Call) error {
	anyForm := &mcptypes.ElicitRequest{Params: new(mcptypes.ElicitRequestFormParams)}
	return c.RequireInput(mcptypes.InputRequests{"form": anyForm})
}

func endWith(result *toolResult, err error) job {
	return func(context.Context, askFunc) (*toolResult, error) { return result, err }
}

type seconds float64

func (seconds) JSONSchema() string { return `{"type": "number", "minimum": 0, "maximum": 300}` }

type computation struct {
	Seconds seconds `json:"seconds,omitzero"`
	Label   string  `json:"label,omitzero"`
}

func (s *taskStore) slowCompute(ctx context.Context, c *dispatch.Call, a computation) (*toolResult, error) {
	return s.run(ctx, c, func(ctx context.Context, _ askFunc) (*toolResult, error) {
		if err := pause(ctx, time.Duration(a.Seconds*seconds(time.Second))); err != nil {
			return nil, err
		}
		return say("%s took %v s.", cmp.Or(a.Label, "That"), a.Seconds), nil
	})
}

type deletion struct {
	Filename string `json:"filename"`
}

func (s *taskStore) confirmDelete(ctx context.Context, c *dispatch.Call, a deletion) (*toolResult, error) {
	return s.run(ctx, c, func(_ context.Context, ask askFunc) (*toolResult, error) {
		got, err := ask(forms{"delete": yesNoForm("Delete "+a.Filename+"?", "confirm")})
		switch {
		case err != nil:
			return nil, err
		case agreed(got["delete"], "confirm"):
			return say("Would delete %s.", a.Filename), nil
		}
		return say("Would keep %s.", a.Filename), nil
	})
}

func introduce(_ context.Context, ask askFunc) (*toolResult, error) {
	got, err := ask(forms{"host": textForm("Who is the host?", "name"), "guest": textForm("Who is the guest?", "name")})
	if err != nil {
		return nil, err
	}
	host, hasHost := entered(got["host"], "name")
	guest, hasGuest := entered(got["guest"], "name")
	if !hasHost || !hasGuest {
		return failure("It takes two names."), nil
	}
	return say("%s and %s have met.", host, guest), nil
}

func (s *taskStore) greetLater(ctx context.Context, c *dispatch.Call, none struct{}) (*toolResult, error) {
	greeting, err := greetUser(ctx, c, none)
	if err != nil {
		return nil, err
	}
	return s.run(ctx, c, endWith(greeting, nil))
}
