package main

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
)

func TestVersion(t *testing.T) {
	got := succeed(t, "version")
	for _, want := range []string{"mcpwire ", runtime.Version(), "revisions 2024-11-05 ", string(eras.Latest())} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	mcpwire("", "version", "now").wantFailure(t, exitUsage, `unexpected argument "now"`)
}

func TestBuildVersion(t *testing.T) {
	commit := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "abc123"}}
	for _, c := range []struct {
		info debug.BuildInfo
		want string
	}{
		{debug.BuildInfo{}, "(devel)"},
		{debug.BuildInfo{Main: debug.Module{Version: "v1.2.3"}}, "v1.2.3"},
		{debug.BuildInfo{Main: debug.Module{Version: "v1.2.3+dirty"}, Settings: commit}, "v1.2.3+dirty commit abc123"},
		{debug.BuildInfo{Main: debug.Module{Version: "v0.0.0", Replace: &debug.Module{Path: "../mcpwire"}}}, "(devel)"},
	} {
		if got := buildVersion(&c.info); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
