package main

import (
	"path/filepath"
	"testing"
)

func TestGenContract(t *testing.T) {
	t.Parallel()
	generate := []string{"gen", "-contract", "../../examples/tools/contract.json", "-out", filepath.Join(t.TempDir(), "todo")}
	if summary := succeed(t, generate...); summary != "2 tools, 1 prompt, 1 template, 6 types, 4 of 4 arguments typed\n" {
		t.Errorf("summary: %q", summary)
	}
	succeed(t, append(generate, "-check")...)
	mcpwire("", append(generate, "-tools", "tools.json")...).wantFailure(t, exitUsage, "a package of its own")
}
