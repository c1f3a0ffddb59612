package probe

import (
	"strings"
	"testing"
)

func TestArgumentsAreShownOnlyIfTheyAreNoSecret(t *testing.T) {
	var s secrets
	const args = "run -y @acme/pantry mcp-server-git main.py . /srv/data hunter 4821 x7Qz --mode=tiger --token abc"
	const want = "run -y @acme/pantry mcp-server-git main.py . /srv/data [hidden] [hidden] [hidden] --mode=tiger --token [hidden]"
	if got := strings.Join(s.addArguments(strings.Fields(args)), " "); got != want {
		t.Errorf("got %s", got)
	}
	if got := s.hide("x7Qz and abc cannot run"); got != "[hidden] and [hidden] cannot run" {
		t.Errorf("got %s", got)
	}
}
