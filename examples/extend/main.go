// Extend serves two methods of its own, described in notes.json, to both eras.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"

	"example.com/extend/notes"
)

//go:generate go tool mcpwire gen

// A shelf holds notes by tenant. It is a notes.Handler.
type shelf map[string][]string

func (s shelf) Search(_ context.Context, call *dispatch.Call, params *notes.SearchParams) (*notes.SearchResult, error) {
	tenant, _, err := notes.GetTenant(call.Revision(), params.Meta)
	if err != nil {
		return nil, err
	}
	found := new(notes.SearchResult)
	for _, note := range s[tenant] {
		if strings.Contains(note, params.Query) && (params.Limit == nil || int64(len(found.Notes)) < *params.Limit) {
			found.Notes = append(found.Notes, &mcptypes.TextContent{Text: note})
		}
	}
	return found, nil
}

func (s shelf) Clear(_ context.Context, call *dispatch.Call, params *mcptypes.RequestParams) (*mcptypes.EmptyResult, error) {
	tenant, _, err := notes.GetTenant(call.Revision(), params.Meta)
	if err != nil {
		return nil, err
	}
	delete(s, tenant)
	return new(mcptypes.EmptyResult), nil
}

func main() {
	table, err := tables.Core().With(notes.Rows())
	if err != nil {
		log.Fatal(err)
	}
	router := dispatch.NewRouter(table, dispatch.Config{Info: mcptypes.Implementation{Name: "notes", Version: "1"}})
	notes.Register(router, shelf{"home": {"buy milk", "water the fern"}})

	const modern = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
	conn := router.NewConn(dispatch.ConnOptions{})
	defer conn.Close()
	for id, request := range []string{
		`"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"c","version":"1"}}`,
		`"notes/search","params":{"query":"milk","_meta":{"com.example/tenant":"home"}}`,
		`"notes/search","params":{"query":""}`,
		`"notes/clear"`,
		`"notes/clear","params":{"_meta":{"com.example/tenant":"home",` + modern + `}}`,
		`"notes/search","params":{"query":"milk","_meta":{"com.example/tenant":"home",` + modern + `}}`,
	} {
		frame := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%s}`, id, request)
		fmt.Printf("%s\n", conn.Serve(context.Background(), dispatch.Inbound{Frame: frame}).Frame)
	}
}
