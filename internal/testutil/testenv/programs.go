package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// Output runs a program in dir and returns its standard output, or fails the
// test. A go command sees neither the network nor the user's workspace.
func Output(t testing.TB, dir, input, program string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%.3000s%.3000s", cmd, err, &stderr, &stdout)
	}
	return stdout.String()
}

// Build compiles a main package into a folder of the test's, and returns the program.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program.exe")
	BuildAs(t, pkg, program)
	return program
}

// BuildAs compiles a main package into the named file. It leaves out the
// information for debuggers, which is slow to link.
func BuildAs(t testing.TB, pkg, program string) {
	t.Helper()
	Output(t, "", "", "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, pkg)
}
