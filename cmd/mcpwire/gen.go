package main

import (
	"errors"
	"flag"
	"os"
	"os/signal"
	"reflect"
	"strings"

	"github.com/mcpwire/mcpwire/gen"
)

const defaultConfig = "mcpwire.json"

func genCommand() command {
	return command{
		name: "gen",
		synopsis: "[-config FILE] [-schemas DIR] [-facts FILE] [-revisions R,...] [-methods M,...]\n" +
			"         [-extension FILE] [-contract FILE] [-tools FILE] [-package NAME] [-out DIR] [-check]",
		summary: "generate Go types, their codec and their rows",
		details: `Gen writes one package in the output folder: the protocol's types and rows, or
only those of some revisions and methods; or an extension's; or typed tools,
prompts and resources for a server's contract. With no flag but -check it does
what ./mcpwire.json lists, if there is one.

With none of -package, -revisions, -methods, -extension, -contract and -tools it
writes the package mcptypes and the page docs/methods.md.

A failed run changes nothing, and only generated files are replaced or deleted.`,
		examples: []string{
			"mcpwire gen -revisions 2026-07-28 -methods tools/list,tools/call -out wire",
			"mcpwire gen -extension notes.json -out notes",
			"mcpwire gen -contract contract.json -out api",
			"mcpwire gen -schemas ../modelcontextprotocol/schema -facts facts.json -package wire -out wire",
			"mcpwire gen -config mcpwire.json -check",
		},
		setup: setupGen,
	}
}

// sourceFlags declares the flags that say where the protocol is described.
func sourceFlags(flags *flag.FlagSet, config *gen.Config) {
	flags.StringVar(&config.Schemas, "schemas", "",
		"read the schemas in `DIR`: REVISION.json files, or the specification's schema folder (default: built in)")
	flags.StringVar(&config.Facts, "facts", "", "add the facts in `FILE` to the built-in ones")
}

func setupGen(flags *flag.FlagSet) action {
	var config gen.Config
	file := flags.String("config", "", "do what `FILE` lists, in place of the other flags (default: mcpwire.json, if there is one)")
	sourceFlags(flags, &config)
	listFlag(flags, &config.Revisions, "revisions", "keep only the revisions in `LIST`: dates, legacy, modern or draft")
	listFlag(flags, &config.Methods, "methods", "keep only the methods in `LIST`, and the types that they use")
	flags.StringVar(&config.Extension, "extension", "", "write types and rows for the extension that `FILE` describes")
	flags.StringVar(&config.Contract, "contract", "", "write types and a Handler for the tools, prompts and resources in `FILE`")
	flags.StringVar(&config.Tools, "tools", "", "like -contract for the tools in `FILE` alone, with the names of the first release")
	flags.Func("package", "call the package `NAME` (default: as the folder)", func(name string) error {
		config.Package = name
		return gen.Config{Package: name}.Validate()
	})
	flags.StringVar(&config.Out, "out", "", "write in `DIR` (default: the current folder)")
	flags.BoolVar(&config.Check, "check", false, "write nothing; exit with status 1 if a file is out of date")
	return func(args []string, con console) error {
		if err := atMost(0, args); err != nil {
			return err
		}
		if err := noneEmpty(flags, "config", "schemas", "facts", "extension", "contract", "tools", "out"); err != nil {
			return err
		}
		summaries, err := generate(config, *file)
		if err != nil {
			return err
		}
		var text strings.Builder
		for _, summary := range summaries {
			if summary.Tools != nil {
				for _, notice := range summary.Tools.Notices {
					con.report("notice: %s", notice)
				}
			}
			text.WriteString(summary.String() + "\n")
		}
		return con.print(text.String())
	}
}

// generate follows the flags or a configuration file, never a mixture.
func generate(config gen.Config, file string) ([]gen.Summary, error) {
	bare := reflect.DeepEqual(config, gen.Config{Check: config.Check})
	if _, err := os.Stat(defaultConfig); err == nil && bare && file == "" {
		file = defaultConfig
	}
	// Writing takes a moment, and is finished even if a signal comes.
	held := make(chan os.Signal, 1)
	defer signal.Stop(held)
	config.BeforeWrite = func() { signal.Notify(held, stopSignals()...) }
	if file != "" {
		if !bare {
			return nil, usagef("-config goes with no flag but -check; put the others in the file")
		}
		return gen.RunFile(file, gen.FileOptions{Check: config.Check, BeforeWrite: config.BeforeWrite})
	}
	if err := config.Validate(); err != nil {
		return nil, usageError{err}
	}
	summary, err := gen.Run(config)
	if errors.Is(err, gen.ErrUnknownRevision) {
		err = usageError{err}
	}
	return []gen.Summary{summary}, err
}
