package convert

import "testing"

func TestExtensions(t *testing.T) {
	const (
		times    = `"createdAt":"x","lastUpdatedAt":"x","taskId":"t"`
		oldTask  = `{` + times + `,"status":"working","ttl":5}`
		newTask  = `{` + times + `,"status":"working","ttlMs":5}`
		handle   = `{"resultType":"task",` + times + `,"status":"working","ttlMs":5}`
		response = `{"jsonrpc":"2.0","id":1,"result":` + handle + `}`
		get      = `{"jsonrpc":"2.0","id":1,"method":"tasks/get","params":{"taskId":"t","_meta":{` +
			`"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}`
		notice = `{"jsonrpc":"2.0","method":"notifications/tasks","params":` + newTask + `}`
	)
	check(t,
		unchanged(at(legacy, "Task"), oldTask),
		unchanged(at(modern, "Task"), newTask),
		conversion{at(modern, "Task"), oldTask, "at /ttlMs: expected"},
		conversion{at(legacy, "Task"), newTask, "at /ttl: expected"},
		unchanged(at(modern, "CreateTaskResult"), handle),
		unchanged(at(modern, "CallToolResultResponse"), response),
		unchanged(at(modern, "GetTaskRequest"), get),
		unchanged(at(modern, AnyMessage), get),
		unchanged(at(modern, "TaskStatusNotification"), notice),
		unchanged(at(legacy, "TaskStatusNotification"), `{"jsonrpc":"2.0","method":"notifications/tasks/status","params":`+oldTask+`}`),
		conversion{at(legacy, "TaskStatusNotification"), notice, "at /method: expected a live method"},
		conversion{at(modern, "GetTaskResult"), `{"resultType":"complete",` + times + `,"status":"failed","ttlMs":5}`, "at /error: expected"},

		conversion{between(legacy, modern, "Task"), oldTask, "at the top level: expected a type that this revision has, found the Task of 2025-11-25, which shares only its name"},
		conversion{between(modern, legacy, "GetTaskRequest"), get, "at /method: expected a method that this revision has, found the tasks/get of 2026-07-28, which shares"},
		conversion{between(modern, legacy, "CallToolResultResponse"), response, "at /result: expected"},

		unchanged(between(june, modern, "McpUiToolMeta"), `{"resourceUri":"ui://a","visibility":["app"]}`),
		conversion{at(modern, "ProtectedResourceMetadata"), `{"resource":"x","authorization_servers":[]}`, "at /authorization_servers: expected"},
	)
}
