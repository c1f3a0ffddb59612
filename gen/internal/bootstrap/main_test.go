package main

import "testing"

// Go shuffles every map, so this also shows that two runs give the same bytes.
func TestGeneratedFilesAreCurrent(t *testing.T) {
	changes, err := plan("../../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range changes {
		t.Errorf("%s is out of date: run make generate", c.Path)
	}
}
