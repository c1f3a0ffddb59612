// Clientdriver is the client that the official suite runs in each of its client
// scenarios. It uses all that the server offers, and leaves every rule of the
// protocol and of authorization to the library.
//
//	clientdriver URL
//
// The suite's variables MCP_CONFORMANCE_* give the revision and any credentials.
package main

import (
	"cmp"
	"context"
	"crypto"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/ext/auth/oauth"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A scenario is what the suite says of one in MCP_CONFORMANCE_CONTEXT.
type scenario struct {
	auth.Credentials
	PrivateKey string                           `json:"private_key_pem"`
	ToolCalls  []mcptypes.CallToolRequestParams `json:"toolCalls"`
	name       string
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: clientdriver URL")
	}
	s := scenario{name: os.Getenv("MCP_CONFORMANCE_SCENARIO")}
	if err := json.Unmarshal([]byte(cmp.Or(os.Getenv("MCP_CONFORMANCE_CONTEXT"), "{}")), &s); err != nil {
		log.Fatal(err)
	}
	if err := s.run(context.Background(), os.Args[1], eras.Revision(os.Getenv("MCP_CONFORMANCE_PROTOCOL_VERSION"))); err != nil {
		log.Fatal(err)
	}
}

func (s *scenario) run(ctx context.Context, url string, rev eras.Revision) error {
	config, err := s.oauthConfig()
	if err != nil {
		return err
	}
	transport, err := oauth.NewTransport(url, config)
	if err != nil {
		return err
	}
	carrier, err := streamable.NewCarrier(url, streamable.CarrierOptions{Client: &http.Client{Transport: transport}})
	if err != nil {
		return err
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
		Info:      mcptypes.Implementation{Name: "mcpwire", Version: "1"},
		Revisions: slices.DeleteFunc(eras.All(), func(r eras.Revision) bool { return rev != "" && r > rev }),
	})
	defer client.Close()
	dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
		return &mcptypes.ElicitResult{Action: mcptypes.ElicitActionAccept}, nil
	})
	dispatch.Answer(client, tables.ListRoots, func(context.Context, *mcptypes.ListRootsRequestParams) (*mcptypes.ListRootsResult, error) {
		return new(mcptypes.ListRootsResult), nil
	})
	dispatch.Answer(client, tables.CreateMessage, func(context.Context, *mcptypes.CreateMessageRequestParams) (*mcptypes.CreateMessageResult, error) {
		return nil, errors.New("there is no model")
	})
	server, err := client.Connect(ctx)
	if err != nil {
		return err
	}
	return errors.Join(s.useTools(ctx, client, server), usePrompts(ctx, client, server), useResources(ctx, client, server))
}

func (s *scenario) oauthConfig() (oauth.Config, error) {
	config := oauth.Config{Credentials: s.Credentials}
	if !strings.HasPrefix(s.name, "auth/client-credentials") {
		config.Authorize, config.RedirectURL = authtest.Browse, "http://localhost:3000/callback"
		config.MetadataURL = "https://conformance-test.local/client-metadata.json"
	}
	if block, _ := pem.Decode([]byte(s.PrivateKey)); block != nil {
		key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
		config.PrivateKey, _ = key.(crypto.Signer)
		return config, err
	}
	return config, nil
}

func (s *scenario) useTools(ctx context.Context, client *dispatch.Client, server dispatch.Server) error {
	if server.Capabilities.Tools == nil {
		return nil
	}
	list, err := dispatch.Do(ctx, client, tables.ListTools, nil)
	if err != nil {
		return err
	}
	for _, call := range s.calls(list.Tools) {
		_, failure := dispatch.Do(ctx, client, tables.CallTool, &call)
		err = errors.Join(err, failure)
	}
	return err
}

// calls returns what the scenario's description asks for, and else a call of each tool.
func (s *scenario) calls(tools []mcptypes.Tool) (calls []mcptypes.CallToolRequestParams) {
	if s.ToolCalls != nil {
		return s.ToolCalls
	}
	for _, tool := range tools {
		call := mcptypes.CallToolRequestParams{Name: tool.Name, Arguments: json.RawMessage(`{}`)}
		switch {
		case s.name == "json-schema-ref-no-deref": // its server only lists
			continue
		case tool.Name == "add_numbers":
			call.Arguments = json.RawMessage(`{"a":2,"b":3}`)
		case tool.Name == "json_schema_2020_12_tool":
			return []mcptypes.CallToolRequestParams{{Name: "json_schema_echo", Arguments: fmt.Appendf(nil, `{"schema":%s}`, tool.InputSchema)}}
		}
		calls = append(calls, call)
	}
	return calls
}

func usePrompts(ctx context.Context, client *dispatch.Client, server dispatch.Server) error {
	if server.Capabilities.Prompts == nil {
		return nil
	}
	list, err := dispatch.Do(ctx, client, tables.ListPrompts, nil)
	for i := 0; err == nil && i < len(list.Prompts); i++ {
		_, err = dispatch.Do(ctx, client, tables.GetPrompt, &mcptypes.GetPromptRequestParams{Name: list.Prompts[i].Name})
	}
	return err
}

func useResources(ctx context.Context, client *dispatch.Client, server dispatch.Server) error {
	if server.Capabilities.Resources == nil {
		return nil
	}
	list, err := dispatch.Do(ctx, client, tables.ListResources, nil)
	for i := 0; err == nil && i < len(list.Resources); i++ {
		_, err = dispatch.Do(ctx, client, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: list.Resources[i].URI})
	}
	return err
}
