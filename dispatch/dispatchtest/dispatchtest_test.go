package dispatchtest_test

import (
	"context"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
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
