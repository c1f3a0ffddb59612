package dispatch

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// Require returns the error for a missing client capability unless the client
// declared all of the given ones, such as "roots" or "sampling.tools".
func (c *Call) Require(capabilities ...string) error {
	var paths [][]string
	for _, capability := range capabilities {
		paths = append(paths, strings.Split(capability, "."))
	}
	return require(c.ClientCapabilities(), paths)
}

// RequireExtension is like [Call.Require] for the extension with the given identifier.
func (c *Call) RequireExtension(id string) error {
	return require(c.ClientCapabilities(), [][]string{extensionPath(id)})
}

// RequireInput is like [Call.Require] for all that the client must have declared
// to be asked these. It asks nothing. The router checks what a call asks, so this
// is for choosing between questions, or for a task that will ask later.
func (c *Call) RequireInput(requests mcptypes.InputRequests) error {
	paths, err := c.inputCapabilities(requests)
	if err != nil {
		return err
	}
	return require(c.ClientCapabilities(), paths)
}

func (c *Call) inputCapabilities(requests mcptypes.InputRequests) (paths [][]string, err error) {
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		method, params, err := splitInputRequest(key, requests[key])
		if err != nil {
			return nil, err
		}
		row := c.conn.router.row(method, c.Revision(), tables.Server)
		paths = append(paths, requiredCapabilities(&row, params, c.ClientCapabilities())...)
	}
	return paths, nil
}

func require(declared *mcptypes.ClientCapabilities, paths [][]string) error {
	if len(paths) == 0 {
		return nil
	}
	text, err := declared.MarshalJSON()
	if err != nil {
		return err
	}
	var missing []byte
	var names []string
	for _, path := range paths {
		if value := rawjson.Find(text, path...); (value == nil || string(value) == "false") && rawjson.Find(missing, path...) == nil {
			missing, names = declare(missing, path), append(names, strings.Join(path, "."))
		}
	}
	if missing == nil {
		return nil
	}
	rpc := Errorf(tables.CodeMissingRequiredClientCapability, "the client did not declare the capability %s", list(names))
	rpc.Data = rawjson.With(nil, missing, "requiredCapabilities")
	return rpc
}

// clientPaths returns what a client must declare for a row or a result.
func clientPaths(capability tables.Capability, extension string) (paths [][]string) {
	if capability.Owner == tables.Client {
		paths = append(paths, strings.Split(capability.Path, "."))
	}
	if extension != "" {
		paths = append(paths, extensionPath(extension))
	}
	return paths
}

// requiredCapabilities returns what a client must declare before it is sent a message. The
// params may need more than the row does.
func requiredCapabilities(row *tables.Row, params codec.Value, declared *mcptypes.ClientCapabilities) [][]string {
	switch p := params.(type) {
	case *mcptypes.ElicitRequestURLParams:
		return [][]string{{"elicitation", "url"}}
	case *mcptypes.ElicitRequestFormParams:
		if declared.GetElicitation().GetURL() != nil { // only a client that names no mode implies forms
			return [][]string{{"elicitation", "form"}}
		}
		return [][]string{{"elicitation"}}
	case *mcptypes.CreateMessageRequestParams:
		if p.GetTools() != nil || p.GetToolChoice() != nil {
			return [][]string{{"sampling", "tools"}}
		}
	}
	return clientPaths(row.Capability, row.Extension)
}
