package main

import (
	"flag"

	"github.com/mcpwire/mcpwire/gen"
)

func genCommand() command {
	return command{
		name:     "gen",
		synopsis: "[-schemas DIR] [-package NAME] [-out DIR] [-check]",
		summary:  "generate Go types and their codec from the schemas",
		details: `Gen writes the package mcptypes and the page docs/methods.md in the output
folder, or with -package one package of types directly in it. In mcpwire's own
module it also writes the generated parts of eras and tables.

A failed run changes nothing, and only generated files are replaced or deleted.`,
		examples: []string{
			"mcpwire gen -package wire -out wire",
			"mcpwire gen -package wire -out wire -check",
			"mcpwire gen -schemas ../modelcontextprotocol/schema -out generated",
		},
		setup: setupGen,
	}
}

func setupGen(flags *flag.FlagSet) action {
	var config gen.Config
	flags.StringVar(&config.Schemas, "schemas", "",
		"read the schemas in `DIR`: REVISION.json files, or the specification's schema folder (default: built in)")
	flags.Func("package", "write one package of types, called `NAME`", func(name string) error {
		config.Package = name
		return config.Validate()
	})
	flags.StringVar(&config.Out, "out", ".", "write in `DIR`")
	flags.BoolVar(&config.Check, "check", false, "write nothing; exit with status 1 if a file is out of date")
	return func(args []string, con console) error {
		if err := atMost(0, args); err != nil {
			return err
		}
		summary, err := gen.Run(config)
		if err != nil {
			return err
		}
		return con.print(summary.String() + "\n")
	}
}
