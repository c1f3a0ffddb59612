package storetest_test

import (
	"testing"

	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/ext/tasks/storetest"
)

func ExampleRun() {
	// In your own package, this is func TestStore.
	_ = func(t *testing.T) {
		storetest.Run(t, func(_ *testing.T, limits tasks.StoreLimits) tasks.Store {
			return &tasks.MemoryStore{Limits: limits}
		})
	}
}
