package main

import (
	"encoding/json"
	"errors"
	"flag"
	"strings"

	"github.com/mcpwire/mcpwire/gen"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

func diffCommand() command {
	return command{
		name:     "diff",
		synopsis: "[-schemas DIR] [-facts FILE] [-format text|json] FROM TO",
		summary:  "list what changed between two revisions",
		details: `Diff lists the methods, errors, types, members, union arms and enum values that
were added (+), removed (-) or changed (~). It needs no facts about a new revision.
The revision "draft" is the folder of that name in -schemas.`,
		examples: []string{
			"mcpwire diff 2025-11-25 2026-07-28",
			"mcpwire diff -format json 2025-06-18 2025-11-25",
		},
		setup: setupDiff,
	}
}

func setupDiff(flags *flag.FlagSet) action {
	var config gen.Config
	sourceFlags(flags, &config)
	format := choiceFlag(flags, "format", "print as `FORMAT`", "text", "json")
	return func(args []string, con console) error {
		if err := exactly(2, args, "name two revisions"); err != nil {
			return err
		}
		differences, err := gen.Diff(config, args[0], args[1])
		if errors.Is(err, gen.ErrUnknownRevision) {
			return usageError{err}
		} else if err != nil {
			return err
		}
		if *format == "json" {
			text, _ := json.MarshalIndent(differences, "", "  ") // they hold only strings
			return con.print(string(text) + "\n")
		}
		var text strings.Builder
		for _, d := range differences {
			text.WriteString(peertext.Printable(d.String()) + "\n")
		}
		return con.print(text.String())
	}
}
