package main

import (
	"os"
	"strings"
	"testing"
)

func TestProbeAConfiguration(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PANTRY_TOKEN", "s3cret")
	url := guardedServer(t, "add")
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(strings.ReplaceAll(text, "URL", url)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("mcp.json", "\ufeff"+`{
		// Mine.
		"mcpServers": {
			"pantry": {"url": "URL", "headers": {"Authorization": "Bearer ${PANTRY_TOKEN}"},},
			"cellar": {"url": "URL?key=s3cond", "headers": {"Authorization": "Bearer s3cond"}},
			"absent": {"command": "no-such-program", "args": ["--token", "s3cond"]},
			"unset":  {"url": "URL", "headers": {"Authorization": "${input:no-such-input}"}},
			"odd":    {"command": "x", "args": "s3cond"},
			"off":    {"command": "no-such-program", "disabled": true},
		},
	} // The end.`)
	write("broken.json", "{\n\"servers\": s3cond}")

	got := mcpwire("", "probe", "-revision", "2025-11-25", "-config", "mcp.json")
	all := got.stdout + got.stderr
	for _, want := range []string{
		"pantry: calling " + url, "pantry: guarded", "1 listed", "cellar 2025-11-25 initialize: error: the server answered 401",
		"absent: starting no-such-program --token [hidden]", "absent: error: the server was not probed", "variable no-such-input, which is not set", "mcp.json:8",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("%q is not in\n%s", want, all)
		}
	}
	if got.status != exitInput || strings.Contains(all, "s3c") || strings.Contains(all, "off:") {
		t.Errorf("got %+v", got)
	}
	if got := mcpwire("", "probe", "-strict", "-config", "mcp.json", "-contract", "contract.json", "pantry"); got.status != exitOK {
		t.Errorf("got %+v", got)
	}

	for args, want := range map[string]string{
		"probe -config mcp.json pantri":            `"pantry"`,
		"probe -config mcp.json -contract c":       "for one server",
		"probe -config mcp.json -tools ./mcp.json": "a file of their own",
		"probe -config mcp.json -header A:b":       "does not go with",
		"probe mcp.json":                           "give it with -config",
	} {
		mcpwire("", strings.Fields(args)...).wantFailure(t, exitUsage, want)
	}
	mcpwire("", "probe", "-config", "contract.json").wantFailure(t, exitInput, "no server is listed")
	got = mcpwire("", "probe", "-config", "broken.json")
	if got.wantFailure(t, exitInput, "broken.json:2:12: "); strings.Contains(got.stderr, "s3c") {
		t.Error(got.stderr)
	}
}
