package features_test

import (
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/gen/internal/features"
	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/protocol"
	"github.com/mcpwire/mcpwire/schema"
)

func TestAMissingFactIsNamed(t *testing.T) {
	in, err := load.Dir(schema.FS(), "schema")
	if err != nil {
		t.Fatal(err)
	}
	change := func(method string, edit func(*load.Method)) {
		fact := in.Facts.Methods[method]
		edit(&fact)
		in.Facts.Methods[method] = fact
	}
	change("notifications/tools/list_changed", func(m *load.Method) { m.Filter = "" })
	change("completion/complete", func(m *load.Method) { m.Capability = nil })
	change("sampling/createMessage", func(m *load.Method) { m.Needs = nil })
	change("elicitation/create", func(m *load.Method) { m.Needs[0].Member, m.Needs[1].IfDeclared = "kind", "client.nothing" })
	delete(in.Facts.Messages.Bases, "cacheable")
	p, err := protocol.Build(in)
	if err != nil {
		t.Fatalf("a user's package needs none of these facts: %v", err)
	}
	_, err = features.Build(in, features.Source{Types: p.Types, Table: p.Table}, nil)
	for _, want := range []string{
		`/methods: SubscriptionFilter.toolsListChanged asks for no notification`,
		`/methods: nothing needs the capability "server.completions" of 2025-03-26`,
		`/methods: nothing needs the capability "client.sampling.tools"`,
		`/needs/0: ElicitRequestParams has no member "kind"`,
		`/needs/1: no revision has the capability "client.nothing"`,
		`/messages/bases/cacheable: want the name of a definition`,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}
