package probe

import (
	"maps"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/contractfile"
)

func contractOf(t *testing.T, changes fake) (string, error) {
	server := fake{
		"initialize":      strings.Replace(handshake, `"tools":{}`, `"tools":{},"prompts":{},"resources":{}`, 1),
		"tools/list":      `"result":{"tools":[` + toolB + `],"nextCursor":"2"}`,
		"tools/list2":     `"result":{"tools":[{"x-vendor":[{"b":12345678901234567890.0,"a":"\ud800"}],"name":"a"}]}`,
		"prompts/list":    `"result":{"prompts":null}`,
		"resources/list":  `"result":{"resources":[{"uri":"b:","name":"1"}],"nextCursor":"2"}`,
		"resources/list2": `"result":{"resources":[{"uri":"a:","name":"2"}]}`,
	}
	maps.Copy(server, changes)
	text, err := run(t, Options{}, serve(t, server.ServeHTTP)).Contract()
	return string(text), err
}

func TestContractIsWholeAndSorted(t *testing.T) {
	const want = `{"tools":[{"name":"a","x-vendor":[{"a":"\ud800","b":12345678901234567890.0}]},{"inputSchema":{"type":"object"},"name":"b"}],` +
		`"prompts":[],"resources":[{"name":"2","uri":"a:"},{"name":"1","uri":"b:"}]}`
	text, err := contractOf(t, nil)
	if got := strings.Join(strings.Fields(text), ""); got != want || err != nil {
		t.Fatalf("got %s, %v", got, err)
	}
	if _, err := contractfile.Read("contract.json", []byte(text)); err != nil {
		t.Error(err)
	}
	reordered, _ := contractOf(t, fake{"resources/list": `"result":{"resources":[{"name":"2","uri":"a:"},{"uri":"b:","name":"1"}]}`})
	if reordered != text {
		t.Errorf("another order and paging gives\n%s", reordered)
	}
}

func TestNoContractWithoutEveryList(t *testing.T) {
	const refusal = `"error":{"code":-32603,"message":"later"}`
	for want, changes := range map[string]fake{
		"resources/list":           {"resources/list2": refusal},
		"resources/templates/list": {"resources/templates/list": refusal},
		"prompts/list":             {"prompts/list": `"result":{}`},
		"tools/list":               {"tools/list2": `"result":{"tools":[],"nextCursor":"2"}`},
		"no revision":              {"initialize": refusal},
	} {
		if text, err := contractOf(t, changes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s, %v", want, text, err)
		}
	}
}
