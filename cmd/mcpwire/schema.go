package main

import (
	"flag"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/schema"
)

func schemaCommand() command {
	return command{
		name:     "schema",
		synopsis: "REVISION",
		summary:  "print a revision's JSON Schema",
		details: `Schema prints the JSON Schema 2020-12 document from which a revision's types
are generated. It is self-contained, and works with any validator.`,
		examples: []string{"mcpwire schema 2026-07-28 > mcp.schema.json"},
		setup:    func(*flag.FlagSet) action { return printSchema },
	}
}

func printSchema(args []string, con console) error {
	if err := exactly(1, args, "name a revision, such as "+string(eras.Latest())); err != nil {
		return err
	}
	source, err := schema.Source(args[0])
	if err != nil {
		return usageError{err}
	}
	return con.print(string(source))
}
