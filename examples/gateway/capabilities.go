package main

import (
	"cmp"
	"encoding/json"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// clientCapabilities returns what the gateway can honour on a client's behalf.
func clientCapabilities(c *dispatch.Call) (*mcptypes.ClientCapabilities, error) {
	declared := new(mcptypes.ClientCapabilities)
	return declared, copyAt(c.Revision(), declared, cmp.Or(c.ClientCapabilities(), declared))
}

// serverCapabilities returns what the gateway can promise on a server's behalf.
func serverCapabilities(server dispatch.Server) (promised mcptypes.ServerCapabilities, err error) {
	err = copyAt(server.Revision, &promised, &server.Capabilities)
	if server.Revision == eras.V20241105 { // it has the method, but no way to say so
		promised.Completions = json.RawMessage("{}")
	}
	return promised, err
}

// copyAt copies the part of a value that a revision has. Peers often declare
// what only a later revision could deliver.
func copyAt(rev eras.Revision, to, from codec.Value) error {
	text, err := codec.Marshal(rev, from)
	if err != nil {
		return err
	}
	return codec.Unmarshal(rev, text, to)
}

func takesQuestions(declared *mcptypes.ClientCapabilities) bool {
	return declared.Elicitation != nil || declared.Sampling != nil || declared.Roots != nil
}
