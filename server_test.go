package mcpwire_test

import (
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire"
)

func TestMistakesStopTheServer(t *testing.T) {
	server := mcpwire.NewServer("s", "1", mcpwire.Config{}, nil, mcpwire.Tool("t", "", search), mcpwire.Tool("t", "", search), mcpwire.Resource("a:{x}", "a", "", readNote))
	err := server.ServeStdio(t.Context())
	for _, want := range []string{"entry 0 is a <nil>", `two tools are named "t"`, `no field for the variable "x"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
