package proxy

import (
	"context"
	"io"
	"os/exec"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

func beforeEverything(t *testing.T) *rig {
	program := testenv.ServerEverything(t)
	return newRigBefore(t, func() (dispatch.Carrier, error) {
		cmd := exec.Command(program, "stdio")
		cmd.Stderr = io.Discard
		return stdio.Start(cmd, stdio.CarrierOptions{})
	})
}

func TestServerEverythingForAModernClient(t *testing.T) {
	r := beforeEverything(t)
	u := r.newUser(modern, overHTTP)
	var names []string
	for page, err := range dispatch.Pages(t.Context(), u.Client, tables.ListTools, nil) {
		must(t, err)
		for _, tool := range page.Tools {
			names = append(names, tool.Name)
		}
	}
	contains(t, r.log.String(), "revision=2025-11-25")

	var steps int
	progress := dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) { steps++ })
	for _, c := range []struct{ tool, arguments, want string }{
		{"echo", `{"message":"héllo"}`, "héllo"},
		{"get-sum", `{"a":2,"b":40}`, "42"},
		{"get-tiny-image", `{}`, "image"},
		{"get-annotated-message", `{"messageType":"error"}`, "Error"},
		{"get-resource-links", `{"count":2}`, "2 resource links"},
		{"get-resource-reference", `{}`, "demo://"},
		{"get-structured-content", `{"location":"Chicago"}`, "temperature"},
		{"trigger-long-running-operation", `{"duration":0.3,"steps":3}`, "completed"},
		{"trigger-elicitation-request", `{}`, "Name: Ada"},
		{"trigger-sampling-request", `{"prompt":"the news"}`, "the news"},
		{"get-roots-list", `{}`, "file:///home"},
	} {
		equal(t, slices.Contains(names, c.tool), true)
		got, err := u.call(t.Context(), c.tool, c.arguments, progress)
		must(t, err)
		contains(t, got, c.want)
	}
	equal(t, steps, 3)
	equal(t, len(u.asked), 1)

	const uri = "demo://resource/dynamic/text/1"
	changes := make(chan string, 100)
	_, err := u.Listen(t.Context(), mcptypes.SubscriptionFilter{ResourceSubscriptions: []string{uri}},
		func(_ context.Context, method string, params codec.Value) { changes <- describe(method, params) })
	must(t, err)
	_, err = u.call(t.Context(), "toggle-subscriber-updates", `{}`)
	must(t, err)
	await(t, changes, uri)
	equal(t, r.dials.Load(), 1)
}

func TestServerEverythingForTheOldestClient(t *testing.T) {
	r := beforeEverything(t)
	u := r.newUser(eras.V20241105, overStdio)
	_, err := dispatch.Do(t.Context(), u, tables.ListTools, nil)
	must(t, err)
	got, err := u.call(t.Context(), "get-resource-links", `{"count":1}`)
	must(t, err)
	contains(t, got, "demo://")
	contains(t, r.log.String(), "downgraded method=tools/call for=client revision=2024-11-05")
}
