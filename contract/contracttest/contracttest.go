// Package contracttest compares a server's tools, prompts and resources with a
// committed contract, with one call in a test:
//
//	contracttest.Check(t, "testdata/contract.json", tools, prompts)
//
// After a change that is meant, write the file again:
//
//	go test . -update-contract
package contracttest

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpwire/mcpwire/contract"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/mcptypes"
)

var update = flag.Bool("update-contract", false, "have contracttest.Check write its file")

// A Set is the Set of package toolset, promptset or resourceset.
type Set interface {
	Register(*dispatch.Router)
}

// Check fails the test for each change from the contract in a file to what the sets
// offer, with its verdict and witness. A safe change fails too, since what the file
// lacks is not guarded. Entries count whether or not every caller may see them.
//
// With the flag -update-contract it writes the file instead, and logs the changes.
func Check(t testing.TB, file string, sets ...Set) {
	t.Helper()
	text, err := Marshal(sets...)
	if err != nil {
		t.Fatal(err)
	}
	changes, err := compare(file, text)
	switch {
	case *update:
		for _, change := range changes {
			t.Log(change)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, text, 0o666)); err != nil {
			t.Fatal(err)
		}
	case errors.Is(err, fs.ErrNotExist):
		t.Fatalf("%s is missing: run this test with -update-contract, and commit the file", file)
	case err != nil:
		t.Fatal(err)
	case len(changes) > 0:
		for _, change := range changes {
			t.Error(change)
		}
		t.Errorf("if that is meant, run this test with -update-contract, and commit %s", file)
	}
}

func compare(file string, text []byte) ([]contract.Change, error) {
	committed, err := contract.ReadFile(file)
	if err != nil {
		return nil, err
	}
	current, err := contract.Parse(file+" (as it would be)", text)
	if err != nil {
		return nil, err
	}
	return contract.Compare(committed, current)
}

// Marshal returns the contract of the sets, as [Check] writes it. Give it to
// [contract.Parse] to lint a server in a test.
func Marshal(sets ...Set) ([]byte, error) {
	lists := map[contractfile.Kind][][]byte{}
	for i, set := range sets {
		var err error
		switch set := set.(type) {
		case interface{ Definitions() []mcptypes.Tool }:
			err = add(lists, contractfile.Tool, set.Definitions())
		case interface{ Definitions() []mcptypes.Prompt }:
			err = add(lists, contractfile.Prompt, set.Definitions())
		case interface {
			Definitions() []mcptypes.Resource
			TemplateDefinitions() []mcptypes.ResourceTemplate
		}:
			err = errors.Join(add(lists, contractfile.Resource, set.Definitions()), add(lists, contractfile.Template, set.TemplateDefinitions()))
		default:
			err = fmt.Errorf("a %T is no set of tools, prompts or resources", set)
		}
		if err != nil {
			return nil, fmt.Errorf("contracttest: set %d: %w", i, err)
		}
	}
	return contractfile.Format(lists)
}

func add[T json.Marshaler](lists map[contractfile.Kind][][]byte, kind contractfile.Kind, definitions []T) error {
	for _, definition := range definitions {
		text, err := definition.MarshalJSON()
		if err != nil {
			return err
		}
		lists[kind] = append(lists[kind], text)
	}
	return nil
}
