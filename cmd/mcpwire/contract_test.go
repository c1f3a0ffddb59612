package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
)

func readManual(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

func TestManualOnContractsShowsRealOutput(t *testing.T) {
	pages := readManual(t, "docs/breaking.md") + readManual(t, "docs/lint.md")
	_, call, _ := strings.Cut(pages, "```go\n")
	call, _, _ = strings.Cut(call, "```")
	if !strings.Contains(pages, readManual(t, "contract/testdata/accepted.json")) || !strings.Contains(readManual(t, "contract/contracttest/contracttest_test.go"), call) {
		t.Error("the manual shows a file or a test that differs from the real one")
	}
	t.Chdir("../../contract/testdata")
	sessions := regexp.MustCompile("```console\n\\$ mcpwire (.*)\n((?s:.*?))```").FindAllStringSubmatch(pages, -1)
	for _, session := range sessions {
		if got := mcpwire("", strings.Fields(session[1])...); got.stdout != session[2] {
			t.Errorf("%s:\n got %s%s\nwant %s", session[1], got.stdout, got.stderr, session[2])
		}
	}
	if len(sessions) < 3 {
		t.Errorf("found only %d commands", len(sessions))
	}
}

func TestRecipeForCI(t *testing.T) {
	recipe := regexp.MustCompile(`(?m)^mcpwire (.*)$`).FindAllStringSubmatch(readManual(t, "docs/ci.md"), -1)
	server := example(t, "hello")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("released.json", []byte(`[{"name":"gone"}]`), 0o666); err != nil || len(recipe) != 3 {
		t.Fatalf("%d commands, %v", len(recipe), err)
	}
	for i, want := range []string{"0 errors and 0 warnings", "0 errors and 0 warnings in 1 tool", `::error file=released.json,line=1,title=mcpwire removed::tool "gone": is gone`} {
		args := strings.Fields(recipe[i][1])
		if last := len(args) - 1; args[last] == "bin/server" {
			args[last] = server
		}
		if got := mcpwire("", args...); !strings.HasPrefix(got.stdout, want) || (got.status == exitOK) != (i < 2) {
			t.Errorf("%s: exit %d: %s%s", args, got.status, got.stdout, got.stderr)
		}
	}
}

func TestBreakingAndLint(t *testing.T) {
	t.Chdir("../../contract/testdata")
	const warned = `[{"name":"a\u001b","inputSchema":{"type":"object"}}]`
	for _, c := range []struct {
		args, stdin string
		status      int
		want        string
	}{
		{"breaking -format json released.json contract.json", "", exitInput, `{"kind":"tool","name":"search","side":"input","verdict":"breaking","rule":"input-narrowed",` +
			`"pointer":"/inputSchema/properties/limit/maximum","message":"arguments that were valid are now refused: /limit must be at most 50, not 51","witness":{"limit":51,"query":"a"}}` + "\n"},
		{"breaking -strict -accept accepted.json released.json contract.json", "", exitOK, "0 breaking, 0 undecided, 1 safe, 1 accepted\n"},
		{"breaking released.json -", `{"tools":[],"nextCursor":"2"}`, exitOK, "0 breaking, 1 undecided, 0 safe\n"},
		{"breaking -strict released.json -", `{"tools":[],"nextCursor":"2"}`, exitInput, "0 breaking, 1 undecided, 0 safe\n"},
		{"breaking - released.json", warned, exitInput, `tool "a\x1b": is gone`},
		{"lint -format json contract.json", "", exitInput, `{"file":"contract.json","line":11,"severity":"error","rule":"array-without-items","host":"vscode","pointer":"/tools/0/inputSchema/properties/tags","message":`},
		{"lint -host gemini -", warned, exitOK, `the largest: "a\x1b"`},
		{"lint -host gemini -strict -", warned, exitInput, "0 errors and 1 warning"},
		{"lint -strict released.json", "", exitOK, "0 errors and 0 warnings in 1 tool"},
	} {
		if got := mcpwire(c.stdin, strings.Fields(c.args)...); got.status != c.status || !strings.Contains(got.stdout, c.want) {
			t.Errorf("%s: exit %d, want %d\n got %s%s\nwant %s", c.args, got.status, c.status, got.stdout, got.stderr, c.want)
		}
	}
	if got := mcpwire("", "lint", "-format", "sarif", "contract.json"); !json.Valid([]byte(got.stdout)) || !strings.Contains(got.stderr, "1 tool of 218 bytes") {
		t.Errorf("SARIF: %s%s", got.stdout, got.stderr)
	}
	for args, want := range map[string]string{
		"breaking released.json":             "name the old contract and the new one",
		"breaking - -":                       "name - once",
		"breaking -accept - - a":             "name - once",
		"breaking -accept= a b":              "-accept is empty",
		"breaking released.json absent.json": "open absent.json: ",
		"lint":                               "name a file",
		"probe -contract= -- server":         "-contract is empty",
		"tap -record= -- server":             "-record is empty",
		"proxy -http= -- server":             "-http is empty",
		"lint -host vs-code released.json":   `(did you mean "vscode"?)`,
	} {
		mcpwire("", strings.Fields(args)...).wantFailure(t, exitUsage, want)
	}
	got := mcpwire("{", "breaking", "-", "accepted.json")
	got.wantFailure(t, exitInput, "<stdin>:1:1: unexpected end")
	got.wantFailure(t, exitInput, "accepted.json:1:1: want an array of tools")
}
