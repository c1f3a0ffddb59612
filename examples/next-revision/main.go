// Next-revision speaks a revision that mcpwire has never heard of.
package main

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/tables"

	"example.com/next-revision/wire"
)

//go:generate go run ./invent schemas
//go:generate go tool mcpwire gen -schemas schemas -facts facts.json -revisions modern -methods tools/search,completion/complete -out wire

const next eras.Revision = "2027-03-01"

func main() {
	table, err := tables.New(wire.Rows())
	if err != nil {
		log.Fatal(err)
	}
	for _, rev := range []eras.Revision{eras.V20260728, next} {
		for _, method := range []string{wire.MethodSearchTools, wire.MethodComplete} {
			row, _ := table.Lookup(method, rev, tables.Client)
			fmt.Println(row, "is", row.Status)
		}
		text, err := codec.Marshal(rev, &wire.Tool{Name: "forecast", InputSchema: json.RawMessage(`{"type":"object"}`)})
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Printf("%s\n", text)
	}
}
