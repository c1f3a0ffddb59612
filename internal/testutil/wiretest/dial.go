package wiretest

import (
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/dispatchtest"
	"github.com/mcpwire/mcpwire/eras"
)

// Dial returns a client of a router in the same process, which speaks the
// revisions, or all if there are none.
func Dial(router *dispatch.Router, revisions ...eras.Revision) *dispatch.Client {
	return dispatchtest.NewClient(router, dispatch.ClientConfig{Revisions: revisions})
}

// AtEachRevision runs a subtest with a client of each revision.
func AtEachRevision(t *testing.T, router *dispatch.Router, test func(t *testing.T, rev eras.Revision, c *dispatch.Client)) {
	for _, rev := range eras.All() {
		t.Run(string(rev), func(t *testing.T) {
			c := Dial(router, rev)
			defer c.Close()
			test(t, rev, c)
		})
	}
}
