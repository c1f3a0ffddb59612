package interop

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/tables"
)

func probeAt(t *testing.T, to endpoint, revisions ...eras.Revision) *probe.Report {
	args := []string{to.url}
	if to.cmd != nil {
		args = to.cmd.Args
	}
	target, err := probe.NewTarget(args, nil)
	if err != nil {
		t.Fatal(err)
	}
	report, err := probe.Run(t.Context(), target, probe.Options{Revisions: revisions, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestProbe(t *testing.T) {
	for _, server := range []implementation{ours, goSDK, mcpGo} {
		for transport, open := range map[string]func(*testing.T, implementation, eras.Revision) endpoint{"stdio": overStdio, "http": overHTTP} {
			for _, rev := range eras.All() {
				t.Run(server.name+"/"+transport+"/"+string(rev), func(t *testing.T) {
					t.Setenv(serverVariable, server.name)
					judgeProbe(t, server, probeAt(t, open(t, server, rev), rev))
				})
			}
		}
	}
}

func TestProbeReportsACauseOnce(t *testing.T) {
	t.Setenv(serverVariable, goSDK.name)
	report := probeAt(t, overStdio(t, goSDK, ""), eras.All()...)
	// It answers three lists that it does not declare, and sends cache hints to legacy clients.
	if len(report.Findings) != 4 || len(report.Findings[0].AlsoAt) != len(eras.All())-1 {
		t.Errorf("got %+v", report.Findings)
	}
}

func judgeProbe(t *testing.T, server implementation, report *probe.Report) {
	tried := report.Revisions[0]
	listed := slices.ContainsFunc(tried.Methods, func(m probe.Method) bool {
		return m.Method == tables.MethodListTools && m.Items != nil && *m.Items == 5 && m.Bytes > 0
	})
	if tried.Outcome != probe.Spoken || !listed {
		t.Errorf("got %+v", tried)
	}
	cacheHints := false
	for _, f := range report.Findings {
		t.Logf("%s %s: %s %s [%s]", f.Severity, f.Method, f.Pointer, f.Message, f.Rule)
		cacheHints = cacheHints || f.Rule == check.RuleOtherRevision && strings.Contains(f.Message, "ttlMs") && strings.Contains(f.Message, "cacheScope")
		if server.name == ours.name || f.Severity == check.SeverityError {
			t.Error("that finding is not expected")
		}
	}
	if want := server.name == goSDK.name && tried.Revision.Era() == eras.Legacy; cacheHints != want {
		t.Errorf("cache hints found: %v, want %v", cacheHints, want)
	}
}
