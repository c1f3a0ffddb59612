package main

import (
	"log"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

// asCommand makes the test binary the command itself.
const asCommand = "MCPWIRE_RUN_COMMAND"

// examples holds the example programs that have been built. Linking is slow, so all tests share them.
var examples struct {
	sync.Mutex
	dir string
}

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	dir, err := os.MkdirTemp("", "examples")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	examples.dir = dir
	m.Run()
}

// example returns the program of a folder in examples, or skips the test unless
// the slow ones are to run. Call it before leaving this package's folder.
func example(t *testing.T, name string) string {
	t.Helper()
	testenv.SkipUnlessFull(t)
	examples.Lock()
	defer examples.Unlock()
	program := filepath.Join(examples.dir, name+".exe")
	if _, err := os.Stat(program); err != nil {
		testenv.BuildAs(t, "../../examples/"+name, program)
	}
	return program
}
