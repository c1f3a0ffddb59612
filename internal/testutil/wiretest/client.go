package wiretest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Patience is how long a test waits for what should come at once.
const Patience = 30 * time.Second

// Awkward is text that a careless framing would break.
const Awkward = "line\nline\r\n\ndata: \"21 °C\" \u2028 \\ 😀"

// NewClient returns a client that speaks the revisions, or all if there are
// none, and declines every elicitation. The test's end closes it.
func NewClient(t testing.TB, carrier dispatch.Carrier, revisions ...eras.Revision) *dispatch.Client {
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "wiretest", Version: "1"}, Revisions: revisions})
	dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionDecline}, nil
	})
	t.Cleanup(func() { client.Close() })
	return client
}

// Context returns a context that is done once the test ends or times out.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// Eventually fails the test unless what is described comes to hold.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Call calls a tool with the argument "text", and fails unless it returns the wanted text.
func Call(ctx context.Context, client *dispatch.Client, tool, text, want string, opts ...dispatch.RequestOption) error {
	arguments, err := json.Marshal(map[string]string{"text": text})
	if err != nil {
		return err
	}
	result, err := dispatch.Do(ctx, client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: tool, Arguments: arguments}, opts...)
	if err != nil {
		return fmt.Errorf("%s: %w", tool, err)
	}
	if len(result.Content) == 1 {
		if got, ok := result.Content[0].(*mcptypes.TextContent); ok && got.Text == want {
			return nil
		}
	}
	got, _ := json.Marshal(result)
	return fmt.Errorf("%s returned %.200s, want the text %.200q", tool, got, want)
}

// Converse uses all that the revision has of a [Server], and returns what went wrong.
func Converse(ctx context.Context, client *dispatch.Client, rev eras.Revision) error {
	server, err := client.Connect(ctx)
	if err != nil {
		return err
	}
	if server.Revision != rev {
		return fmt.Errorf("the revision is %s, want %s", server.Revision, rev)
	}
	if rev >= eras.V20250618 {
		err = Call(ctx, client, "ask", "", "decline")
	}
	return errors.Join(err, Call(ctx, client, "echo", Awkward, Awkward), Count(ctx, client), Change(ctx, client), Cancel(ctx, client))
}

// Count checks that progress arrives before the result.
func Count(ctx context.Context, client *dispatch.Client) error {
	steps := 0
	err := Call(ctx, client, "count", "", "counted", dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) { steps++ }))
	if err == nil && steps != Steps {
		return fmt.Errorf("count reported %d steps, want %d", steps, Steps)
	}
	return err
}

// Listen subscribes to changes of the tools. The channel is ready once there has been one.
func Listen(ctx context.Context, client *dispatch.Client) (*dispatch.Feed, <-chan struct{}, error) {
	changed := make(chan struct{}, 1)
	feed, err := client.Listen(ctx, mcptypes.SubscriptionFilter{ToolsListChanged: new(true)}, func(context.Context, string, codec.Value) {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	return feed, changed, err
}

// Change checks that a subscriber hears of a change.
func Change(ctx context.Context, client *dispatch.Client) error {
	feed, changed, err := Listen(ctx, client)
	if err != nil {
		return fmt.Errorf("listening: %w", err)
	}
	defer feed.Close()
	if err := Call(ctx, client, "change", "", "changed"); err != nil {
		return err
	}
	select {
	case <-changed:
		return nil
	case <-ctx.Done():
		return errors.New("no change was heard of")
	}
}

// Cancel calls hang, and cancels it once it is under way.
func Cancel(ctx context.Context, client *dispatch.Client) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	err := Call(ctx, client, "hang", "", "nothing", dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) { cancel() }))
	if !errors.Is(err, context.Canceled) {
		return fmt.Errorf("a cancelled call returned: %v", err)
	}
	return nil
}
