package tasks

import "github.com/mcpwire/mcpwire/tables"

// Interim returns the error with which a handler of tools/call hands out the
// task. By then tasks/get must be able to find it.
func (t *DetailedTask) Interim() *tables.Interim {
	return &tables.Interim{Result: &CreateTaskResult{
		TaskID: t.TaskID, Status: t.Status, StatusMessage: t.StatusMessage,
		CreatedAt: t.CreatedAt, LastUpdatedAt: t.LastUpdatedAt, TTLMs: t.TTLMs, PollIntervalMs: t.PollIntervalMs,
		Extra: t.Extra,
	}}
}

// AsResult returns the task's present state as the result of tasks/get.
func (t *DetailedTask) AsResult() *GetTaskResult {
	return &GetTaskResult{
		TaskID: t.TaskID, Status: t.Status, StatusMessage: t.StatusMessage,
		CreatedAt: t.CreatedAt, LastUpdatedAt: t.LastUpdatedAt, TTLMs: t.TTLMs, PollIntervalMs: t.PollIntervalMs,
		InputRequests: t.InputRequests, Result: t.Result, Error: t.Error, Extra: t.Extra,
	}
}

// AsNotification returns the task's present state as the params of notifications/tasks.
func (t *DetailedTask) AsNotification() *TaskStatusNotificationParams {
	return &TaskStatusNotificationParams{
		TaskID: t.TaskID, Status: t.Status, StatusMessage: t.StatusMessage,
		CreatedAt: t.CreatedAt, LastUpdatedAt: t.LastUpdatedAt, TTLMs: t.TTLMs, PollIntervalMs: t.PollIntervalMs,
		InputRequests: t.InputRequests, Result: t.Result, Error: t.Error, Extra: t.Extra,
	}
}

// Task returns the task that the result describes.
func (v *GetTaskResult) Task() *DetailedTask {
	return &DetailedTask{
		TaskID: v.TaskID, Status: v.Status, StatusMessage: v.StatusMessage,
		CreatedAt: v.CreatedAt, LastUpdatedAt: v.LastUpdatedAt, TTLMs: v.TTLMs, PollIntervalMs: v.PollIntervalMs,
		InputRequests: v.InputRequests, Result: v.Result, Error: v.Error, Extra: v.Extra,
	}
}

// Task returns the task that the notification describes.
func (v *TaskStatusNotificationParams) Task() *DetailedTask {
	return &DetailedTask{
		TaskID: v.TaskID, Status: v.Status, StatusMessage: v.StatusMessage,
		CreatedAt: v.CreatedAt, LastUpdatedAt: v.LastUpdatedAt, TTLMs: v.TTLMs, PollIntervalMs: v.PollIntervalMs,
		InputRequests: v.InputRequests, Result: v.Result, Error: v.Error, Extra: v.Extra,
	}
}
