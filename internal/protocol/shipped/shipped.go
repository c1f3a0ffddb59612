// Package shipped gathers the core protocol and the extensions of this module,
// for the commands that know them all.
package shipped

import (
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/apps"
	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Table returns the core's table with the extensions' rows.
func Table() *tables.Table { return table() }

var table = sync.OnceValue(func() *tables.Table {
	t, err := tables.Core().With(tasks.Rows(), skills.Rows())
	if err != nil {
		panic(err) // no input reaches here: the rows are generated, and every test builds them
	}
	return t
})

// New is [mcptypes.New] for the extensions' definitions too. No revision has
// one name twice: those that tasks shares with the core have left it by then.
func New(rev eras.Revision, definition string) (codec.Value, bool) {
	for _, find := range []func(eras.Revision, string) (codec.Value, bool){mcptypes.New, tasks.New, apps.New, auth.New, skills.New} {
		if v, ok := find(rev, definition); ok {
			return v, true
		}
	}
	return nil, false
}
