package check_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"
)

func ExampleRead() {
	transcript := strings.NewReader(`12:00:01 --> {"jsonrpc":"2.0","id":1,"method":"tools/list"}
12:00:02 <-- {"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"add"}]}}`)

	opts := check.Options{File: "client.log", Revision: eras.V20251125}
	if _, err := check.Read(transcript, opts, func(f check.Finding) { fmt.Println(f) }); err != nil {
		log.Fatal(err)
	}
	// Output:
	// client.log:2: error: /result/tools/0/inputSchema: is required but missing (in 2025-11-25) [invalid]
}

func ExampleConversation() {
	c, err := check.New(check.Options{}, func(f check.Finding) { fmt.Println(f.Rule, f.Message) })
	if err != nil {
		log.Fatal(err)
	}
	frame := check.Frame{
		Sender:   tables.Server,
		Revision: eras.V20251125,
		Data:     []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`),
	}
	if err := c.Add(frame); err != nil {
		log.Fatal(err)
	}
	if err := c.End(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// method a server never sends tools/list: leave it to the client
}

func ExampleLog() {
	live, err := check.NewLog(check.Options{Revision: eras.V20251125}, func(f check.Finding) { fmt.Println(f.Line, f.Message) })
	if err != nil {
		log.Fatal(err)
	}
	for _, record := range []check.Record{
		{Sender: tables.Client, Exchange: 1, Method: "POST", Data: []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)},
		{Sender: tables.Server, Exchange: 1, Status: 200, End: true},
	} {
		if err := live.Add(record); err != nil {
			log.Fatal(err)
		}
	}
	if err := live.End(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2 a notification or response got status 200: accept it with 202 and no body
}
