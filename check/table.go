package check

import (
	"sync"

	"github.com/mcpwire/mcpwire/tables"
)

// extensions lists the rows of the extensions that ship with this module.
func extensions() []tables.Change {
	return []tables.Change{}
}

// Table returns the table that checks follow unless [Options] names another:
// the core protocol and the extensions that ship with this module.
func Table() *tables.Table { return shippedTable() }

var shippedTable = sync.OnceValue(func() *tables.Table {
	table, err := tables.Core().With(extensions()...)
	if err != nil {
		panic(err) // no input reaches here: the rows are generated, and every test builds them
	}
	return table
})
