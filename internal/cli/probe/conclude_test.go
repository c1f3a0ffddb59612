package probe

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
)

func TestJSONKeepsAFindingAtEachRevision(t *testing.T) {
	r := &Report{Revisions: []Revision{{Revision: eras.V20251125, Outcome: Spoken, Methods: []Method{{Method: "initialize"}}}}}
	r.Findings = []Finding{{Revision: eras.V20250618, Rule: RuleJunk, Message: "(14 in all)"}, {Revision: eras.V20251125, Rule: RuleJunk, Message: "(8 in all)"}}
	r.conclude()
	text, err := json.Marshal(r)
	if err != nil || len(r.Findings) != 1 || strings.Count(string(text), `"rule":"junk"`) != 2 || strings.Count(string(text), `"repeat":true`) != 1 {
		t.Errorf("got %+v and %s, %v", r.Findings, text, err)
	}
}
