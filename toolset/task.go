package toolset

import (
	"bytes"
	"context"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// coreTasksRevision is the one whose core protocol has tasks, for which a client must ask.
const coreTasksRevision = eras.V20251125

// A taskRunner is a [*tasks.Runner], which a program without tasks then need not link.
type taskRunner interface {
	Register(*dispatch.Router)
	Start(context.Context, *dispatch.Call, *mcptypes.CallToolRequestParams, tasks.Work) (*mcptypes.CallToolResult, error)
}

// AsTask has the runner do the tool's work as a task, for each client that takes
// one. The handler stays as it is. Other clients get the plain result, unless the
// definition's execution.taskSupport is "required". Without that it becomes "optional".
//
// [Set.Register] registers the runner too. If a set gets its first task only
// later, call [tasks.Runner.Register] before the router serves.
func (e Entry) AsTask(runner *tasks.Runner) Entry {
	switch tool := e.entry.Value.tool; {
	case tool == nil: // the entry is faulty already
		return e
	case runner == nil:
		return Entry{entry: e.entry.Fail("a nil runner in AsTask")}
	case tool.taskSupport() == mcptypes.TaskSupportForbidden:
		return Entry{entry: e.entry.Fail(`AsTask with the taskSupport "forbidden"`)}
	}
	tool := *e.entry.Value.tool // the Tool may have other entries
	tool.runner = runner
	if tool.taskSupport() == "" {
		var execution mcptypes.ToolExecution
		if given := tool.definition.Execution; given != nil {
			execution = *given
		}
		execution.TaskSupport = new(mcptypes.TaskSupportOptional)
		tool.definition.Execution = &execution
	}
	e.entry.Value.tool = &tool
	return e
}

// taskSupport is empty if the definition does not say, where the getter would give the default.
func (c *compiled) taskSupport() mcptypes.TaskSupport {
	if execution := c.definition.Execution; execution != nil && execution.TaskSupport != nil {
		return *execution.TaskSupport
	}
	return ""
}

// serveTask makes no task of a call that is refused, except for a client that asked for one and expects nothing else.
func serveTask(ctx context.Context, c *dispatch.Call, e *sets.Entry[served], params *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
	s, accepted := e.Value, tasks.Accepted(c, params)
	modern := c.Revision().Era() == eras.Modern
	switch {
	case accepted || s.tool.taskSupport() != mcptypes.TaskSupportRequired:
	case modern:
		return nil, c.RequireExtension(tasks.Extension)
	case c.Revision() == coreTasksRevision:
		return nil, dispatch.Errorf(tables.CodeMethodNotFound, "the tool %q must be called as a task", params.Name)
	}
	arguments := bytes.Clone(argumentsOf(params))
	work := func(ctx context.Context, c *dispatch.Call) (*mcptypes.CallToolResult, error) {
		return s.serve(ctx, c, arguments)
	}
	if err := e.Check(ctx, c); err != nil {
		refusal, err := s.fail(ctx, c, err)
		if err != nil || modern {
			return refusal, err
		}
		work = func(context.Context, *dispatch.Call) (*mcptypes.CallToolResult, error) { return refusal, nil }
	} else if modern && accepted && s.tool.input.Validate(arguments) != nil {
		return work(ctx, c)
	}
	return s.tool.runner.Start(ctx, c, params, work)
}
