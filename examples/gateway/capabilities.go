package main

import (
	"cmp"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// clientCapabilities returns what the gateway can honour on a client's behalf.
// Peers often declare what only a later revision could deliver.
func clientCapabilities(c *dispatch.Call) (*mcptypes.ClientCapabilities, error) {
	declared := new(mcptypes.ClientCapabilities)
	text, err := codec.Marshal(c.Revision(), cmp.Or(c.ClientCapabilities(), declared))
	if err != nil {
		return nil, err
	}
	return declared, codec.Unmarshal(c.Revision(), text, declared)
}

func takesQuestions(declared *mcptypes.ClientCapabilities) bool {
	return declared.Elicitation != nil || declared.Sampling != nil || declared.Roots != nil
}
