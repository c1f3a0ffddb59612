// Package testenv gives tests what lies outside their process: programs, the
// data that is kept outside the repository, and whether slow tests are to run.
//
// A function that finds data skips the test, loudly, when its variable is unset,
// and fails it when the variable names a folder that lacks the data. Tests run
// in their own package's folder, so give absolute paths.
package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// SpecDir returns $MCP_SPEC_DIR, a folder laid out as the specification's
// repository is: it holds schema/<revision>/schema.json.
func SpecDir(t testing.TB) string {
	t.Helper()
	return folder(t, "MCP_SPEC_DIR", "schema")
}

// ExtensionsDir returns the folder ext in [SpecDir], which holds
// <extension>/schema.json. The specification's repository has no such folder,
// so without it the test is skipped.
func ExtensionsDir(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(SpecDir(t), "ext")
	if _, err := os.Stat(dir); err != nil {
		skip(t, "MCP_SPEC_DIR has no folder ext")
	}
	return dir
}

// DataDir returns $MCPWIRE_TESTDATA, which holds cases.jsonl, traffic/ and tools/.
func DataDir(t testing.TB) string {
	t.Helper()
	return folder(t, "MCPWIRE_TESTDATA", "cases.jsonl", "traffic", "tools")
}

func folder(t testing.TB, variable string, entries ...string) string {
	t.Helper()
	dir := os.Getenv(variable)
	if dir == "" {
		skip(t, variable+" is not set")
	}
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(dir, entry)); err != nil {
			t.Fatalf("%s=%s: %v", variable, dir, err)
		}
	}
	return dir
}

func skip(t testing.TB, reason string) {
	t.Helper()
	// The test log is shown only with -v.
	fmt.Fprintf(os.Stderr, "SKIPPED %s: %s\n", t.Name(), reason)
	t.Skip(reason)
}
