package proxy

import (
	"errors"
	"fmt"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// askURLElicitations turns the error with which 2025-11-25 sends a user to web pages
// into input requests. The error stands if the client cannot be asked, or has been.
func askURLElicitations(c *dispatch.Call, err error) error {
	var data mcptypes.URLElicitationRequiredErrorData
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || rpc.Code != tables.CodeURLElicitationRequired || data.UnmarshalJSON(rpc.Data) != nil {
		return err
	}
	for i := range data.Elicitations {
		_, asked := c.Ask(fmt.Sprint("visit-", i), tables.MethodElicit, &data.Elicitations[i])
		if need, ok := errors.AsType[*tables.Interim](asked); ok {
			err = need
		}
	}
	return err
}
