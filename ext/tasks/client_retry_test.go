package tasks_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A refusingCarrier answers the first polls with HTTP errors, as a gateway would.
type refusingCarrier struct {
	conn     *dispatch.Conn
	refusals []*streamable.StatusError
	start    time.Time
	sent     []string // each method after tools/call, with its time
}

func (*refusingCarrier) Start(func([]byte), func(error)) {}
func (*refusingCarrier) HTTP() bool                      { return true }
func (*refusingCarrier) Close() error                    { return nil }

func (c *refusingCarrier) Send(ctx context.Context, out dispatch.Outbound) error {
	if out.Method == tasks.MethodGet || out.Method == tasks.MethodCancel {
		c.sent = append(c.sent, fmt.Sprint(out.Method, " ", time.Since(c.start)))
	}
	if out.Method == tasks.MethodGet && len(c.refusals) > 0 {
		refusal := c.refusals[0]
		c.refusals = c.refusals[1:]
		return refusal
	}
	out.Receive(c.conn.Serve(ctx, dispatch.Inbound{Frame: out.Frame, Header: out.Header}).Frame)
	return nil
}

func TestPollsAreTimedAndRetried(t *testing.T) {
	status := func(code, times int) []*streamable.StatusError {
		return slices.Repeat([]*streamable.StatusError{{StatusCode: code}}, times)
	}
	for name, test := range map[string]struct {
		refusals []*streamable.StatusError
		last     string
		fails    bool
	}{
		"first poll":  {nil, "tasks/get 2s", false},
		"Retry-After": {[]*streamable.StatusError{{StatusCode: 429, Header: map[string][]string{"Retry-After": {"60"}}}}, "tasks/get 1m2s", false},
		"many 429":    {status(429, 8), "tasks/get 2m32s", false},
		"outage":      {status(502, 5), "tasks/get 1m2s", false},
		"long outage": {status(503, 6), "tasks/cancel 1m2s", true},
		"forbidden":   {status(403, 1), "tasks/cancel 2s", true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r, runner := dispatch.NewRouter(nil, dispatch.Config{Info: info}), tasks.NewRunner(tasks.Config{PollInterval: 2 * time.Second})
				runner.Register(r)
				dispatch.Handle(r, tables.CallTool, func(ctx context.Context, c *dispatch.Call, p *mcptypes.CallToolRequestParams) (*mcptypes.CallToolResult, error) {
					return runner.Start(ctx, c, p, func(context.Context, *dispatch.Call) (*mcptypes.CallToolResult, error) { return text("done"), nil })
				})
				config := dispatch.ClientConfig{Info: info}
				succeeds(t, ext.Declare(&config.Capabilities, tasks.Extension, &tasks.Settings{}))
				carrier := &refusingCarrier{conn: r.NewConn(dispatch.ConnOptions{}), refusals: test.refusals, start: time.Now()}
				client := dispatch.NewClient(r.Table(), carrier, config)
				defer client.Close()

				_, err := tasks.CallTool(t.Context(), client, &mcptypes.CallToolRequestParams{Name: "a"})
				if _, refused := errors.AsType[*streamable.StatusError](err); refused != test.fails || !refused && err != nil {
					t.Errorf("got %v", err)
				}
				if carrier.sent[0] != "tasks/get 2s" || carrier.sent[len(carrier.sent)-1] != test.last {
					t.Errorf("sent %q, want %q last", carrier.sent, test.last)
				}
			})
		})
	}
}

func TestTaskIDsNeedTheExtensionWithoutWatch(t *testing.T) {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: info})
	r.AddRows(tasks.Rows())
	client := connect(t.Context(), r.Table(), r, dispatch.ClientConfig{Info: info})
	defer client.Close()
	ignore := func(context.Context, string, codec.Value) {}
	_, err := client.Listen(t.Context(), following(t, "a"), ignore)
	wantCode(t, err, tables.CodeMissingRequiredClientCapability)
	_, err = client.Listen(t.Context(), following(t, []string{}...), ignore)
	succeeds(t, err)
}
