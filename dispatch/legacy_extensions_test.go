package dispatch_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// legacyExtension is the one that a tap lets a legacy peer declare.
const legacyExtension = "a.b/ui"

func TestOnlyChosenExtensionsReachALegacyPeer(t *testing.T) {
	declared := map[string]json.RawMessage{legacyExtension: []byte(`{"n":1}`), "a.b/more": []byte(`{}`), "a.b/new": []byte(`{}`)}
	chosen := []string{legacyExtension, "a.b/more", legacyExtension, "a.b/undeclared"}
	everywhere(t, eras.V20241105, func(t *testing.T, s setting) {
		r := dispatch.NewRouter(nil, dispatch.Config{
			Info:         mcptypes.Implementation{Name: "server", Version: "1"},
			Capabilities: mcptypes.ServerCapabilities{Extensions: declared}, LegacyExtensions: chosen,
			Describe: func(_ context.Context, c *dispatch.Call, d *dispatch.Description) error {
				d.Instructions = fmt.Sprintf("%s", c.ClientCapabilities().GetExtensions())
				return nil
			},
		})
		client, _ := s.dial(t, r, dispatch.ClientConfig{Capabilities: mcptypes.ClientCapabilities{Extensions: declared}, LegacyExtensions: chosen})
		server, err := client.Connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		want := `map[a.b/more:{} a.b/ui:{"n":1}]`
		if s.modern() {
			want = fmt.Sprintf("%s", declared)
		}
		if got := fmt.Sprintf("%s", server.Capabilities.Extensions); got != want || server.Instructions != want {
			t.Errorf("the client sees %s and the server %s; want %s", got, server.Instructions, want)
		}
	})
}
