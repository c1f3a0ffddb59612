package proxy

import (
	"bytes"
	"context"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func stateKey(letter string) setting {
	return func(c *Config) { c.StateKeys = [][]byte{bytes.Repeat([]byte(letter), 32)} }
}

func TestAReplicaWithTheSameKeyTakesARetry(t *testing.T) {
	server := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "stateful", Version: "1"}})
	server.Fallback(func(_ context.Context, c *dispatch.Call, _ codec.Value) (codec.Value, error) {
		c.SetState("asked")
		return elicit(c, "{}")
	})
	replica := func(key string) *user {
		return newRigBefore(t, overHTTP.serve(t, server), stateKey(key)).newUser(modern, overHTTP)
	}
	retry := askWithoutAnswering(t, replica("a"))
	_, err := dispatch.Do(t.Context(), replica("b"), tables.CallTool, retry)
	contains(t, rpcError(t, err).Message, "not what this server issued")
	result, err := dispatch.Do(t.Context(), replica("a"), tables.CallTool, retry)
	must(t, err)
	equal(t, textOf(result), `accept {"name":"Ada"}`)
}

func TestAReplicaDoesNotRunAnothersSuspendedCallAgain(t *testing.T) {
	first, second := newRig(t, legacy, overStdio, stateKey("a")), newRig(t, legacy, overStdio, stateKey("a"))
	retry := askWithoutAnswering(t, first.newUser(modern, overHTTP))
	_, err := dispatch.Do(t.Context(), second.newUser(modern, overHTTP), tables.CallTool, retry)
	contains(t, rpcError(t, err).Message, "no longer waits")
}
