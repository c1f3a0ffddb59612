package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mcpwire/mcpwire/internal/cli/probe"
)

// probeFiles are the paths of the files to save, or empty.
type probeFiles struct{ transcript, tools, contract string }

func (f probeFiles) distinct(input string) bool {
	seen := map[string]bool{"-": true, filepath.Clean(input): true}
	for _, path := range []string{f.transcript, f.tools, f.contract} {
		if path == "" {
			continue
		}
		if path = filepath.Clean(path); seen[path] {
			return false
		}
		seen[path] = true
	}
	return true
}

func (f probeFiles) save(report *probe.Report) (err error) {
	if f.transcript != "" && report.Frames() > 0 {
		err = probe.Save(f.transcript, report.Transcript())
	}
	return errors.Join(err, saveIfWhole(f.tools, report.Tools), saveIfWhole(f.contract, report.Contract))
}

func saveIfWhole(path string, content func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	text, err := content()
	if err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return probe.Save(path, text)
}
