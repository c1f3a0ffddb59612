package dispatchtest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/dispatchtest"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestAWholeConversation(t *testing.T) {
	wiretest.AtEachRevision(t, wiretest.NewServer(dispatch.Config{}).Router, func(t *testing.T, rev eras.Revision, client *dispatch.Client) {
		dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionDecline}, nil
		})
		if err := wiretest.Converse(wiretest.Context(t), client, rev); err != nil {
			t.Error(err)
		}
	})
}

func TestANotificationOverTheRoutersLimitIsAnError(t *testing.T) {
	router := dispatch.NewRouter(nil, dispatch.Config{Wire: dispatch.WireConfig{Options: []codec.Option{codec.MaxBytes(1000)}}})
	client := dispatchtest.NewClient(router, dispatch.ClientConfig{})
	defer client.Close()
	err := client.Notify(t.Context(), "acme/note", new(dispatch.Raw(`{"text":"`+strings.Repeat("x", 1000)+`"}`)))
	if err == nil || !strings.Contains(err.Error(), "the router refused a frame") {
		t.Errorf("got %v, want a refusal", err)
	}
}
