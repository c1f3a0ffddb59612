package checktest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/check/checktest"
	"github.com/mcpwire/mcpwire/eras"
)

// A printer stands in for a test, and prints its failures.
type printer struct{ testing.TB }

func (printer) Helper()                           {}
func (printer) Cleanup(func())                    {}
func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func ExampleNew() {
	var t testing.TB = printer{}

	wire := checktest.New(t, check.Options{Revision: eras.V20251125}, check.RuleOtherRevision)
	wire.Client([]byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	wire.Server([]byte(`{"jsonrpc":"2.0","id":1,"result":{"ttlMs":0,"tools":null}}`))
	// Output:
	// transcript:2: error: /result/tools: must be an array, not null (in 2025-11-25) [invalid]
}

func ExampleRead() {
	var t testing.TB = printer{}

	checktest.Read(t, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`), check.Options{})
	// Output:
	// checktest: no handshake or _meta names the revision
}

func ExampleRecorder_Require() {
	var t testing.TB = printer{}

	wire := checktest.New(t, check.Options{Revision: eras.V20251125})
	wire.Client([]byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	wire.Server([]byte(`{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"add","inputSchema":{"type":"object","required":["n"]}}]}}`))
	wire.Client([]byte(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"add","arguments":{}}}`)) // passes
	wire.Require(check.RuleInputSchema)
	wire.Client([]byte(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"add","arguments":{}}}`))
	// Output:
	// transcript:4: warning: /params/arguments/n: is required but missing (by the inputSchema of tool "add") [input-schema]
}
