package main

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	const (
		at     = "check -revision 2025-11-25 "
		ping   = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
		vendor = `{"jsonrpc":"2.0","id":1,"method":"acme/\u001b[2J"}`
		advice = `is not a method of the protocol: send it only to a peer that is known to serve it`
	)
	for _, c := range []struct {
		args, stdin string
		status      int
		stdout      string
	}{
		{at + "-strict -", ping, exitOK, "0 errors and 0 warnings in 1 frame\n"},
		{at + "-", vendor, exitOK, `<stdin>:1: warning: /method: "acme/\x1b[2J" ` + advice + " [method]\n0 errors and 1 warning in 1 frame\n"},
		{at + "-strict -format json -", vendor, exitInput,
			`{"file":"<stdin>","line":1,"severity":"warning","rule":"method","pointer":"/method","message":"\"acme/\\x1b[2J\" ` + advice + "\"}\n"},
		{at + "-type ElicitResult -", `{"action":"accept","content":{"\u001b":[1]}}`, exitInput,
			`<stdin>:1: error: /content/\x1b/0: must be a string, not the number 1 (in 2025-11-25) [invalid]` + "\n1 error and 0 warnings in 1 frame\n"},
	} {
		if got := mcpwire(c.stdin, strings.Fields(c.args)...); got.status != c.status || got.stdout != c.stdout {
			t.Errorf("%s: exit %d, want %d\n got %s\nwant %s", c.args, got.status, c.status, got.stdout, c.stdout)
		}
	}
	for args, want := range map[string]string{
		"check":              "name a file",
		"check -":            "give it with -revision",
		"check -type Tool -": "-type needs -revision",
		at + "- -":           "name - once",
		at + "-type Tol -":   `"Tol"`,
		at + "absent.jsonl":  "open absent.jsonl: ",
		at + ".":             "read .: ",
	} {
		mcpwire(ping, strings.Fields(args)...).wantFailure(t, exitUsage, want)
	}
}
