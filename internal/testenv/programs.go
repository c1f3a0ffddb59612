package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// ServerEverything returns the program of npm's
// @modelcontextprotocol/server-everything. Without it on PATH the test is
// skipped, or fails if MCPWIRE_NPM says that it was installed.
func ServerEverything(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("mcp-server-everything")
	switch {
	case err == nil:
	case os.Getenv("MCPWIRE_NPM") != "":
		t.Fatalf("MCPWIRE_NPM is set, but: %v", err)
	default:
		t.Skip("SKIPPED: mcp-server-everything is not on PATH. `make everything` installs it and runs this test.")
	}
	return path
}
