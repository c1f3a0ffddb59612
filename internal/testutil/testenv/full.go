package testenv

import (
	"os"
	"testing"
)

// fullVariable asks for the slow tests, as "make test-full" does. Read it within
// a test, since only then does the go command's cache of results see it.
const fullVariable = "MCPWIRE_FULL"

// Full reports whether the slow tests are to run, and the others at their full size.
func Full() bool { return os.Getenv(fullVariable) != "" }

// Size returns how many cases a test is to try.
func Size(quick, full int) int {
	if Full() {
		return full
	}
	return quick
}

// SkipUnlessFull is for a test that is slow at any size.
func SkipUnlessFull(t testing.TB) {
	t.Helper()
	if !Full() {
		skip(t, fullVariable+" is not set")
	}
}
