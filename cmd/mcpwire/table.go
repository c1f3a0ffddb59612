package main

import (
	"flag"
	"fmt"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/tableview"
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/tables"
)

func tableCommand() command {
	return command{
		name:     "table",
		synopsis: "[-revision R] [-era legacy|modern] [-extensions] [-format text|markdown|json] [METHOD]",
		summary:  "show who may send each method in each revision",
		details: `Table prints each method's status for each revision and sender: not-yet, active,
deprecated or removed, with the reason for the last two. For one method or one
revision it adds the params and the results. The methods and results of the
official extensions are shown only with -extensions.

JSON has every row in full. The other formats leave out a sender that never
sends the method.`,
		examples: []string{
			"mcpwire table",
			"mcpwire table ping",
			"mcpwire table -revision 2026-07-28",
			"mcpwire table -extensions tasks/get",
			"mcpwire table -era legacy -format json tools/call",
		},
		setup: setupTable,
	}
}

func setupTable(flags *flag.FlagSet) action {
	revision := revisionFlag(flags, "revision", "show only the revision `R`")
	var era eras.Era
	flags.Func("era", "show only the `ERA`: legacy, modern", func(s string) (err error) {
		era, err = eras.ParseEra(s)
		return err
	})
	extensions := flags.Bool("extensions", false, "add the rows of the official extensions")
	format := choiceFlag(flags, "format", "print in `FORMAT`", "text", "markdown", "json")
	return func(args []string, con console) error {
		t := tables.Core()
		if *extensions {
			t = shipped.Table()
		}
		view, err := selectRows(t, *revision, era, args)
		if err != nil {
			return err
		}
		switch *format {
		case "json":
			return con.print(view.JSON())
		case "markdown":
			return con.print(view.Markdown())
		}
		return con.print(view.Text())
	}
}

func selectRows(t *tables.Table, revision eras.Revision, era eras.Era, args []string) (tableview.View, error) {
	if err := atMost(1, args); err != nil {
		return tableview.View{}, err
	}
	switch {
	case revision != "" && era != 0 && revision.Era() != era:
		return tableview.View{}, usagef("%s is not a %s revision", revision, era)
	case revision != "":
		t = t.At(revision)
	case era != 0:
		t = t.Era(era)
	}
	if len(args) == 0 {
		return tableview.All(t), nil
	}
	view, err := tableview.All(t).Method(args[0])
	if _, known := shipped.Table().Lookup(args[0], eras.Latest(), tables.Client); err != nil && known {
		err = fmt.Errorf("%s is the method of an extension: add -extensions", args[0])
	}
	return view, err
}
