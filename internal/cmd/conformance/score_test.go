package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

const list = `# server:
server:
  - tools

client:
  - other
not_scored:
  - scenario: login
    leg: client
  - scenario: tools-extra
    leg: server
    note: >-
      more words
  - scenario: server-sse-polling
    leg: server
`

func TestScore(t *testing.T) {
	const ok = `[{"status":"SUCCESS"},{"status":"INFO"}]`
	for _, test := range []struct {
		name, scenario, report string
		want                   string
		passes                 bool
	}{
		{"all pass", "tools", ok, "required 1/1 (1 checks), unscored 2/2", true},
		{"a failure", "tools", `[{"status":"SUCCESS"},{"id":"a","status":"FAILURE","errorMessage":"b"}]`, `FAILED tools: a "b"`, false},
		{"a warning", "tools", `[{"status":"SUCCESS"},{"status":"WARNING"}]`, "required 0/1", false},
		{"only remarks", "tools", `[{"status":"INFO"}]`, "checked nothing", false},
		{"one skip", "tools", `[{"status":"SUCCESS"},{"id":"a","status":"SKIPPED"}]`, "FAILED tools: a", false},
		{"did not run", "tools", "", "0 reports", false},
		{"a broken report", "tools", "[", "checks.json", false},
		{"an unscored failure", "tools-extra", `[{"status":"FAILURE"}]`, "unscored 1/2", false},
		{"excused", "server-sse-polling", `[{"status":"WARNING"}]`, "excused server-sse-polling", true},
		{"excused but failed", "server-sse-polling", `[{"status":"FAILURE"}]`, "FAILED server-sse-polling", false},
		{"excused but did not run", "server-sse-polling", "", "0 reports", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			reports := fstest.MapFS{}
			for _, scenario := range []string{"tools", "tools-extra", "server-sse-polling"} {
				report := ok
				if scenario == test.scenario {
					report = test.report
				}
				if report != "" {
					reports["server-"+scenario+"-2026-01-02T03-04-05-678Z/checks.json"] = &fstest.MapFile{Data: []byte(report)}
				}
			}
			var out strings.Builder
			err := target{side: "server", revision: "r", required: 1, unscored: 2}.score(&out, readRequirements(list, "server"), reports)
			if (err == nil) != test.passes || !strings.Contains(out.String(), test.want) {
				t.Errorf("got %v and\n%s\nwant passes=%t and %q", err, &out, test.passes, test.want)
			}
		})
	}
}

func TestScoreOfTheClient(t *testing.T) {
	for report, passes := range map[string]bool{
		`[{"status":"SUCCESS"},{"name":"ClientMcpMethodHeader_initialize","status":"SKIPPED"}]`: true,
		`[{"status":"SUCCESS"},{"name":"ClientMcpMethodHeader_initialize","status":"FAILURE"}]`: false,
	} {
		reports := fstest.MapFS{
			"other-2026-01-02T03/checks.json": {Data: []byte(report)},
			"login-2026-01-02T03/checks.json": {Data: []byte(`[{"status":"SUCCESS"}]`)},
		}
		if err := (target{side: "client", revision: "r", required: 1, unscored: 1}).score(new(strings.Builder), readRequirements(list, "client"), reports); (err == nil) != passes {
			t.Errorf("%s: got %v", report, err)
		}
	}
}

func TestScoreRefusesAShortList(t *testing.T) {
	err := target{side: "server", revision: "r", required: 30, unscored: 2}.score(new(strings.Builder), readRequirements(list, "server"), fstest.MapFS{})
	if err == nil || !strings.Contains(err.Error(), "lists 1 required") {
		t.Errorf("got %v", err)
	}
}
