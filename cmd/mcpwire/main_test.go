package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/schema"
	"github.com/mcpwire/mcpwire/tables"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func mcpwire(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(args, console{strings.NewReader(stdin), &stdout, &stderr})
	return outcome{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	got := mcpwire("", args...)
	if got.status != exitOK || got.stderr != "" {
		t.Fatalf("mcpwire %q: exit %d: %s", args, got.status, got.stderr)
	}
	return got.stdout
}

func (o outcome) wantFailure(t *testing.T, status int, message string) {
	t.Helper()
	if o.status != status || !strings.Contains(o.stderr, message) || o.stdout != "" {
		t.Errorf("got exit %d, stdout %.200q, stderr %.400q\nwant exit %d and %q", o.status, o.stdout, o.stderr, status, message)
	}
	if strings.ContainsFunc(o.stderr, func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) }) {
		t.Errorf("control characters reach the terminal: %q", o.stderr)
	}
}

func TestBadUsage(t *testing.T) {
	const same = "convert -from 2025-11-25 -to 2025-11-25 "
	for line, want := range map[string]string{
		"":                          "Usage: mcpwire COMMAND",
		"tabel":                     `unknown command "tabel" (did you mean "table"?)`,
		"help nothing":              `unknown command "nothing"`,
		"schema":                    "name a revision",
		"schema 2025-01-01":         `unknown revision "2025-01-01": want one of 2024-11-05, `,
		"table -format xml":         "want one of text, markdown, json",
		"table -revison x":          `-revison (did you mean "-revision"?)`,
		"table -\x1b[2J":            `not defined: -\x1b[2J`,
		"table -era new":            `unknown era "new"`,
		"table ping more":           `unexpected argument "more"`,
		"gen -package a-b":          `"a-b" is not a Go package name`,
		"gen -check -tools=":        "-tools is empty",
		"gen -revisions 2025-01-01": `unknown revision "2025-01-01"`,
		"gen -schemas absent":       "read absent: ",
		"convert -":                 "both -from and -to are required",
		"convert -from 2025-01-01":  `unknown revision "2025-01-01": want one of 2024-11-05, `,
		same:                        "name a file",
		same + "absent.json":        "open absent.json: ",
		same + "-- -lossy":          "open -lossy: ",
		same + ".":                  "read .: ",
		same + "-type Tol -":        `no published revision defines "Tol" (did you mean "Tool"?)`,

		"table -era modern -revision 2025-11-25": "2025-11-25 is not a modern revision",
	} {
		t.Run(line, func(t *testing.T) { mcpwire("", strings.Fields(line)...).wantFailure(t, exitUsage, want) })
	}
}

func TestHelp(t *testing.T) {
	for _, cmd := range commands() {
		help := succeed(t, "help", cmd.name)
		if !strings.Contains(help, "Examples:\n  ") || len(cmd.examples) == 0 || succeed(t, cmd.name, "-h") != help {
			t.Errorf("help for %s lacks examples, or differs from -h:\n%s", cmd.name, help)
		}
		if !strings.Contains(succeed(t, "--help"), cmd.summary) {
			t.Errorf("the overview lacks %s", cmd.name)
		}
	}
}

func TestSchema(t *testing.T) {
	for _, rev := range eras.All() {
		if want, err := schema.Source(string(rev)); err != nil || succeed(t, "schema", string(rev)) != string(want) {
			t.Errorf("schema %s is not the embedded file (%v)", rev, err)
		}
	}
}

type tableRow struct {
	Method, Revision, Sender, Kind, Status, Params, Reason string
	Results                                                []string
}

func tableJSON(t *testing.T, args ...string) (rows []tableRow) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, append([]string{"table", "-format", "json"}, args...)...)), &rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestTableJSON(t *testing.T) {
	rows := tableJSON(t)
	if want := len(tables.Core().Methods()) * len(eras.All()) * 2; len(rows) != want {
		t.Errorf("%d rows, want %d", len(rows), want)
	}
	for _, row := range rows {
		if row.Results == nil || row.Kind == "" || row.Status != "active" && row.Reason == "" {
			t.Errorf("incomplete row: %+v", row)
		}
	}
	want := tableRow{
		Method: "tools/call", Revision: "2026-07-28", Sender: "client", Kind: "request", Status: "active",
		Params: "CallToolRequestParams", Results: []string{"CallToolResult", "InputRequiredResult"},
	}
	if diff := cmp.Diff(want, tableJSON(t, "tools/call", "-era", "modern")[0]); diff != "" {
		t.Error(diff)
	}
}

func TestTableListsExtensionsOnlyWhenAsked(t *testing.T) {
	args := []string{"table", "-revision", "2026-07-28", "-format", "json"}
	for _, added := range []string{`"tasks/update"`, `"notifications/tasks"`, `"CreateTaskResult"`, `"skills/list"`, `"extension":"io.modelcontextprotocol/tasks"`} {
		if strings.Contains(succeed(t, args...), added) || !strings.Contains(succeed(t, append(args, "-extensions")...), added) {
			t.Errorf("%s must be listed with -extensions, and only then", added)
		}
	}
	mcpwire("", "table", "tasks/update").wantFailure(t, exitInput, "add -extensions")
}

func TestTableForPeople(t *testing.T) {
	for line, want := range map[string]string{
		"table":                             "ping client request active active active active removed",
		"table -era legacy":                 "tasks/get server request not-yet not-yet not-yet active",
		"table ping":                        "ping from the client, removed in 2026-07-28: ",
		"table -revision 2024-11-05":        "tools/list 2024-11-05 client request active PaginatedRequestParams ListToolsResult",
		"table -format markdown":            "| server/discover | client | request | not-yet | not-yet | not-yet | not-yet | active |",
		"table -era modern initialize":      "initialize 2026-07-28 client request removed",
		"table -era modern roots/list":      "roots/list 2026-07-28 server input-request deprecated",
		"table -era legacy server/discover": "server/discover 2025-11-25 client request not-yet",
	} {
		if got := succeed(t, strings.Fields(line)...); !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			t.Errorf("%s lacks %q:\n%s", line, want, got)
		}
	}
	mcpwire("", "table", "tool/call").wantFailure(t, exitInput, `no revision has the method "tool/call" (did you mean "tools/call"?)`)
}

func TestGen(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "wire")
	generate := []string{"gen", "-package", "wire", "-out", out}
	check := append(generate, "-check")
	mcpwire("", check...).wantFailure(t, exitInput, "is missing")
	if summary := succeed(t, generate...); strings.Count(summary, "\n") != 1 || !strings.HasPrefix(summary, "5 revisions, ") {
		t.Errorf("summary: %q", summary)
	}
	succeed(t, check...)

	if err := os.WriteFile(filepath.Join(out, "2025-11-25.json"), []byte("{\n,"), 0o666); err != nil {
		t.Fatal(err)
	}
	mcpwire("", append(generate, "-schemas", out)...).wantFailure(t, exitInput, "2025-11-25.json:2:1: invalid character ','")
}
