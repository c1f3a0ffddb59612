package dispatch

import (
	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Elicit is [Ask] for [tables.Elicit]. It takes a form or a URL as it is, where
// Go would have it converted to their union before it infers Ask's types.
func (c *Call) Elicit(key string, params mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
	return Ask(c, key, tables.Elicit, params)
}

// Ask is the function [Ask] without static types. It refuses at once what the
// client cannot be asked, so that a gateway can tell whoever wanted to know and
// go on. Only an error that is a [*tables.Interim] leads to another round.
func (c *Call) Ask(key, method string, params codec.Value) (codec.Value, error) {
	row := c.conn.router.row(method, c.Revision(), tables.Server)
	if !row.Live() || features.NewInputRequest(method, params) == nil {
		return nil, Errorf(jsonrpc.CodeMethodNotFound, "%s with these params is no input request at %s", peertext.Quote(method), c.Revision())
	}
	if err := checkAskable(&row, params, c.ClientCapabilities()); err != nil {
		return nil, err
	}
	var answer codec.Value
	if text, answered := c.inputs().answers[key]; answered {
		var err error
		if answer, err = row.DecodeResult(nil, text, c.conn.router.Options...); err != nil {
			return nil, invalidAnswer(key, err)
		}
	}
	if err := checkAnswer(params, answer); err != nil {
		return nil, err
	}
	return answer, c.keepOrAsk(key, method, params)
}
