package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// tools returns those that become tasks for a client that takes them.
func (s *taskStore) tools() []*tool {
	return []*tool{{
		name:        "slow_compute",
		description: "Waits for some seconds.",
		input: `{
			"type": "object",
			"properties": {"seconds": {"type": "number", "minimum": 0, "maximum": 300}, "label": {"type": "string"}},
			"additionalProperties": false
		}`,
		run: withArguments(s.slowCompute),
	}, {
		name:        "confirm_delete",
		description: "Asks the user whether to delete a file, and deletes nothing.",
		input:       oneString("filename"),
		run:         needsForms(withArguments(s.confirmDelete)),
	}, {
		name:        "multi_input",
		description: "Shows the user two forms at once.",
		run:         needsForms(s.runs(introduce)),
	}, {
		name:        "failing_job",
		description: "Reports a failure, which still completes its task.",
		run:         needsTasks(s.runs(endWith(failure("The job ran, and went wrong."), nil))),
	}, {
		name:        "protocol_error_job",
		description: "Ends in an internal error, which fails its task.",
		run:         s.runs(endWith(nil, errors.New("the job broke down"))),
	}, {
		name:        "test_tool_with_task",
		description: "Asks the user's name, and only then starts a task that greets them.",
		run:         needsTasks(withoutArguments(s.greetLater)),
	}}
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
	return withoutArguments(func(ctx context.Context, c *dispatch.Call) (*toolResult, error) { return s.run(ctx, c, work) })
}

// needsTasks refuses a modern client that has not declared the extension. A legacy one cannot.
func needsTasks(run toolFunc) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, arguments json.RawMessage) (*toolResult, error) {
		if err := c.RequireExtension(tasks.Extension); err != nil && c.Revision().Era() == eras.Modern {
			return nil, err
		}
		return run(ctx, c, arguments)
	}
}

// needsForms refuses a client that shows no forms. The router would, but it cannot see what a task asks.
func needsForms(run toolFunc) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, arguments json.RawMessage) (*toolResult, error) {
		anyForm := &mcptypes.ElicitRequest{Params: new(mcptypes.ElicitRequestFormParams)}
		if err := c.RequireInput(mcptypes.InputRequests{"form": anyForm}); err != nil {
			return nil, err
		}
		return run(ctx, c, arguments)
	}
}

func endWith(result *toolResult, err error) job {
	return func(context.Context, askFunc) (*toolResult, error) { return result, err }
}

type computation struct {
	Seconds float64
	Label   string
}

func (s *taskStore) slowCompute(ctx context.Context, c *dispatch.Call, a computation) (*toolResult, error) {
	return s.run(ctx, c, func(ctx context.Context, _ askFunc) (*toolResult, error) {
		if err := pause(ctx, time.Duration(a.Seconds*float64(time.Second))); err != nil {
			return nil, err
		}
		return say("%s took %v s.", cmp.Or(a.Label, "That"), a.Seconds), nil
	})
}

func (s *taskStore) confirmDelete(ctx context.Context, c *dispatch.Call, a struct{ Filename string }) (*toolResult, error) {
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

func (s *taskStore) greetLater(ctx context.Context, c *dispatch.Call) (*toolResult, error) {
	greeting, err := greetUser(ctx, c)
	if err != nil {
		return nil, err
	}
	return s.run(ctx, c, endWith(greeting, nil))
}
