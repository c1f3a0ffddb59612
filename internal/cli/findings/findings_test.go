package findings

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
)

func Example() {
	p := NewPrinter(os.Stdout, GitHub)
	p.Print(check.Finding{File: "./a.json", Line: 3, Severity: check.SeverityWarning, Rule: "case", Pointer: "/Name", Message: `write "name"`})
	p.Finish(p.Tally(), false)
	// Output:
	// ::warning file=a.json,line=3,title=mcpwire case::/Name: write "name"
	// 0 errors and 1 warning
}

func printSamples(format Format) (string, error) {
	var out strings.Builder
	p := NewPrinter(&out, format)
	p.Print(check.Finding{File: "a b,c.json", Line: 2, Severity: check.SeverityError, Rule: "r", Pointer: "/p", Message: "100%\n::stop {0} [a](b)"})
	p.Add(Finding{check.Finding{File: "the server", Severity: SeverityNote, Rule: "r", Message: "<fine>"}, "safe", []string{"<own>"}})
	err := p.Finish("done", false)
	return out.String(), err
}

func TestFormats(t *testing.T) {
	for format, want := range map[Format]string{
		Text: `a b,c.json:2: error: /p: 100%\n::stop {0} [a](b) [r]` + "\nthe server: safe: <fine> [r]\ndone\n",
		JSON: `{"file":"a b,c.json","line":2,"severity":"error","rule":"r","pointer":"/p","message":"100%\n::stop {0} [a](b)"}` + "\n[\"<own>\"]\n",
		GitHub: `::error file=a b%2Cc.json,line=2,title=mcpwire r::/p: 100%25\n::stop {0} [a](b)` +
			"\n::notice title=mcpwire r::the server: <fine>\ndone\n",
	} {
		if got, err := printSamples(format); got != want || err == nil {
			t.Errorf("%s: error %v\n got %s\nwant %s", format, err, got, want)
		}
	}
}

func TestSARIF(t *testing.T) {
	text, _ := printSamples(SARIF)
	var log struct{ Runs []any }
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatal(err)
	}
	got, _ := json.Marshal(log.Runs)
	const want = `[{"results":[{"level":"error","locations":[{"physicalLocation":{"artifactLocation":{"uri":"a%20b,c.json"},"region":{"startLine":2}}}],` +
		`"message":{"text":"/p: 100%\\n::stop {{0}} [a\\](b)"},"ruleId":"r"},{"level":"note","message":{"text":"the server: \u003cfine\u003e"},"ruleId":"r"}],` +
		`"tool":{"driver":{"name":"mcpwire","rules":[{"id":"r"}]}}}]`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	var empty strings.Builder
	if err := NewPrinter(&empty, SARIF).Finish("", true); err != nil || !strings.Contains(empty.String(), `"results": []`) {
		t.Errorf("a clean run gives %s, %v", &empty, err)
	}
}

func TestOnlyStrictFailsOnWarnings(t *testing.T) {
	p := NewPrinter(new(strings.Builder), JSON)
	p.Print(check.Finding{Severity: check.SeverityWarning})
	if p.Finish("", false) != nil || p.Finish("", true) == nil {
		t.Error("a warning must fail a strict run, and no other")
	}
}
