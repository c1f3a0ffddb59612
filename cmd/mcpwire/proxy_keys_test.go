package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProxyReadsStateKeys(t *testing.T) {
	key := strings.Repeat("k", 32)
	for text, want := range map[string]string{
		"\ufeff" + key + "\r\n\r\n short \r\n": "state key 2 has 5 bytes",
		"\n":                                   "holds no key",
	} {
		path := filepath.Join(t.TempDir(), "keys")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		mcpwire("", "proxy", "-state-keys", path, "http://127.0.0.1:1/mcp").wantFailure(t, exitUsage, want)
	}
}
