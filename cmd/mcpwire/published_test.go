package main

import (
	"encoding/json"
	"errors"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// sameJSON reports whether two texts are one JSON value, numbers compared exactly.
func sameJSON(a, b string) bool {
	var values [2]any
	for i, text := range []string{a, b} {
		d := json.NewDecoder(strings.NewReader(text))
		if d.UseNumber(); d.Decode(&values[i]) != nil {
			return false
		}
	}
	return cmp.Equal(values[0], values[1], cmp.Comparer(func(a, b json.Number) bool {
		x, _ := new(big.Rat).SetString(string(a))
		y, _ := new(big.Rat).SetString(string(b))
		return x.Cmp(y) == 0
	}))
}

func TestPublishedExamples(t *testing.T) {
	const revision = "2026-07-28"
	paths, err := filepath.Glob(filepath.Join(testenv.SpecDir(t), "schema", revision, "examples", "*", "*.json"))
	if err != nil {
		t.Fatal(err)
	}
	equal := 0
	for _, path := range paths {
		example, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		got := mcpwire("", "convert", "-from", revision, "-to", revision, "-type", filepath.Base(filepath.Dir(path)), path)
		switch {
		case filepath.Base(path) == "read-resource-result-response.json":
			if got.status != exitInput || !regexp.MustCompile(`/result/(cacheScope|ttlMs)`).MatchString(got.stderr) {
				t.Errorf("%s lacks its cache hints, but: %+v", path, got)
			}
		case got.status == exitOK && sameJSON(got.stdout, string(example)):
			equal++
		default:
			t.Errorf("%s: %+v", path, got)
		}
	}
	if equal != 128 || len(paths) != 129 {
		t.Errorf("%d of %d examples come back equal, want 128 of 129", equal, len(paths))
	}
}

func TestSharedCases(t *testing.T) {
	file, err := os.Open(filepath.Join(testenv.DataDir(t), "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cases := json.NewDecoder(file)
	for line := 1; ; line++ {
		var c struct {
			Type, From, To, Input, Output, Error string
			Flags                                []string
		}
		if err := cases.Decode(&c); errors.Is(err, io.EOF) && line > 1 {
			return
		} else if err != nil {
			t.Fatalf("line %d: %v", line, err)
		}
		got := mcpwire(c.Input, append([]string{"convert", "-from", c.From, "-to", c.To, "-type", c.Type, "-"}, c.Flags...)...)
		holds := got.status == exitOK && sameJSON(got.stdout, c.Output)
		if c.Error != "" {
			holds = got.status == exitInput && regexp.MustCompile(c.Error).MatchString(got.stderr)
		}
		if !holds {
			t.Errorf("line %d: got %+v, want %s%s", line, got, c.Output, c.Error)
		}
	}
}
