package check

import (
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/tables"
)

// Table returns the table that checks follow unless [Options] names another:
// the core protocol and the extensions that ship with this module.
func Table() *tables.Table { return shipped.Table() }
