package toolset

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// cancelTimeout bounds the tasks/cancel that follows the end of a caller's context.
const cancelTimeout = 2 * time.Second

// callToEnd returns the tool's result, whether or not the call becomes a task.
func (c *compiled) callToEnd(ctx context.Context, server dispatch.Peer, params *mcptypes.CallToolRequestParams, opts []dispatch.RequestOption) (*mcptypes.CallToolResult, error) {
	client, ok := server.(*dispatch.Client)
	if !ok {
		return dispatch.Do(ctx, server, tables.CallTool, params, opts...)
	}
	if c.taskSupport() == mcptypes.TaskSupportRequired {
		described, err := client.Connect(ctx)
		if err != nil {
			return nil, err
		}
		if described.Revision == coreTasksRevision && described.Capabilities.Tasks.GetRequests().GetTools().GetCall() != nil {
			return callAsCoreTask(ctx, client, params, opts)
		}
	}
	return tasks.CallTool(ctx, client, params, opts...)
}

// callAsCoreTask need not poll, for tasks/result waits until the task has ended.
func callAsCoreTask(ctx context.Context, client *dispatch.Client, params *mcptypes.CallToolRequestParams, opts []dispatch.RequestOption) (*mcptypes.CallToolResult, error) {
	params.Task = new(mcptypes.TaskMetadata)
	result, err := dispatch.Do(ctx, client, tables.CallTool, params, opts...)
	var created *mcptypes.CreateTaskResult
	if interim, ok := errors.AsType[*tables.Interim](err); ok {
		created, _ = interim.Result.(*mcptypes.CreateTaskResult)
	}
	if created == nil {
		return result, err
	}
	id := created.Task.TaskID
	payload, err := dispatch.Do(ctx, client, tables.GetTaskPayload, &mcptypes.GetTaskPayloadRequestParams{TaskID: id})
	if err != nil {
		if ctx.Err() != nil {
			ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
			defer stop()
			_, _ = dispatch.Do(ctx, client, tables.CancelTask, &mcptypes.CancelTaskRequestParams{TaskID: id}) // nobody else knows the id
		}
		return nil, err
	}
	result = new(mcptypes.CallToolResult)
	if err := codec.Unmarshal(coreTasksRevision, *payload, result); err != nil {
		return nil, fmt.Errorf("toolset: the result of task %.80q: %w", id, err)
	}
	return result, nil
}
