package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/contract"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

func lintCommand() command {
	return command{
		name:     "lint",
		synopsis: "[-host H,...] [-server NAME] [-revision R] [-strict] [-format text|json|github|sarif] FILE",
		summary:  "say which hosts will refuse a server's tools",
		details: `Lint reads a contract, such as a tools/list result, and reports what the protocol
forbids and what hosts and model APIs are known to refuse. Each finding names the
tool, the place, the hosts and a rewrite. It also gives the size of the list.

It exits with status 1 if there are errors, or with -strict, warnings.`,
		examples: []string{
			"mcpwire lint contract.json",
			"mcpwire lint -strict -host all,openai-strict -format github contract.json",
		},
		setup: setupLint,
	}
}

func setupLint(flags *flag.FlagSet) action {
	var opts contract.LintOptions
	listFlag(flags, &opts.Hosts, "host", "check for the hosts in `LIST`: "+strings.Join(contract.Hosts(), ", ")+
		"\n(default all, which is every one but the strict modes)")
	flags.StringVar(&opts.Server, "server", "", "count the server's `NAME` in the length of a tool's name, as some hosts do")
	revision := revisionFlag(flags, "revision", "apply the rules of the revision `R` (default: the latest)")
	strict := flags.Bool("strict", false, "fail on warnings too")
	format := findingsFormatFlag(flags)
	return func(args []string, con console) error {
		if err := exactly(1, args, "name a file, or - for standard input"); err != nil {
			return err
		}
		opts.Revision = *revision
		if err := opts.Validate(); err != nil {
			return usageError{err}
		}
		c, err := parseFile(args[0], con, contract.Parse)
		if err != nil {
			return err
		}
		found, err := contract.Lint(c, opts)
		if err != nil {
			return err
		}
		out := findings.NewPrinter(con.stdout, *format)
		for _, f := range found {
			out.Add(findings.Finding{Record: f, Finding: check.Finding{
				File: f.File, Line: f.Line, Severity: check.Severity(f.Severity), Rule: check.Rule(f.Rule), Pointer: f.Pointer, Message: f.Message,
			}})
		}
		summary := out.Tally() + " in " + describeSize(c)
		if *format == findings.JSON || *format == findings.SARIF {
			con.report("%s", summary) // the size is no finding, so these formats have no place for it
		}
		return out.Finish(summary, *strict)
	}
}

func describeSize(c *contract.Contract) string {
	total, tools := c.ToolSizes()
	text := english.Count(len(tools), "tool") + " of " + english.Count(total, "byte")
	var largest []string
	for _, tool := range tools[:min(len(tools), 5)] {
		largest = append(largest, fmt.Sprintf("%s (%d)", peertext.Quote(tool.Name), tool.Bytes))
	}
	if largest != nil {
		text += "; the largest: " + strings.Join(largest, ", ")
	}
	return text
}
