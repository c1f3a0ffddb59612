// Importer links the core packages and does nothing.
package main

import (
	_ "github.com/mcpwire/mcpwire/codec"
	_ "github.com/mcpwire/mcpwire/dispatch"
	_ "github.com/mcpwire/mcpwire/eras"
	_ "github.com/mcpwire/mcpwire/ext"
	_ "github.com/mcpwire/mcpwire/ext/apps"
	_ "github.com/mcpwire/mcpwire/ext/auth"
	_ "github.com/mcpwire/mcpwire/ext/skills"
	_ "github.com/mcpwire/mcpwire/ext/tasks"
	_ "github.com/mcpwire/mcpwire/headers"
	_ "github.com/mcpwire/mcpwire/jsonrpc"
	_ "github.com/mcpwire/mcpwire/mcptypes"
	_ "github.com/mcpwire/mcpwire/tables"
)

func main() {}
