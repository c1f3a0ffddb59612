package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/contract"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
)

func breakingCommand() command {
	return command{
		name:     "breaking",
		synopsis: "[-accept FILE] [-strict] [-format text|json|github|sarif] OLD NEW",
		summary:  "say what a change to a server's contract breaks",
		details: `Breaking compares two contracts, such as tools/list results. An input breaks if
arguments that OLD accepted are now refused; an output breaks if NEW may send what
OLD refuses. Either comes with a witness: a value that shows it. A change is safe
only if that is proved, and undecided if neither can be shown.

It exits with status 1 if a change is breaking, or with -strict, undecided.`,
		examples: []string{
			"mcpwire breaking released.json contract.json",
			"git show v1.0.0:contract.json | mcpwire breaking -accept accepted.json - contract.json",
		},
		setup: setupBreaking,
	}
}

func setupBreaking(flags *flag.FlagSet) action {
	accept := flags.String("accept", "", "let the changes that `FILE` lists pass")
	strict := flags.Bool("strict", false, "fail on undecided changes too")
	format := findingsFormatFlag(flags)
	return func(args []string, con console) error {
		if err := errors.Join(exactly(2, args, "name the old contract and the new one"), noneEmpty(flags, "accept"), stdinOnce(append(args, *accept)...)); err != nil {
			return err
		}
		changes, err := compareFiles(args[0], args[1], *accept, con)
		if err != nil {
			return err
		}
		return printChanges(changes, findings.NewPrinter(con.stdout, *format), *strict)
	}
}

func compareFiles(oldFile, newFile, acceptFile string, con console) ([]contract.Change, error) {
	before, oldErr := parseFile(oldFile, con, contract.Parse)
	after, newErr := parseFile(newFile, con, contract.Parse)
	accepted, acceptErr := new(contract.Acceptances), error(nil)
	if acceptFile != "" {
		accepted, acceptErr = parseFile(acceptFile, con, contract.ParseAcceptances)
	}
	if err := errors.Join(oldErr, newErr, acceptErr); err != nil {
		return nil, err
	}
	if before.IsPartial() || after.IsPartial() {
		con.report("notice: a contract is one page of a longer list, and the other pages are not compared")
	}
	changes, err := contract.Compare(before, after)
	return accepted.Apply(changes), err
}

func printChanges(changes []contract.Change, out *findings.Printer, strict bool) error {
	counts := map[string]int{}
	for _, c := range changes {
		label, severity := string(c.Verdict), findings.SeverityNote
		switch {
		case c.Accepted:
			label = "accepted"
		case c.Verdict == contract.Breaking:
			severity = check.SeverityError
		case c.Verdict == contract.Undecided:
			severity = check.SeverityWarning
		}
		counts[label]++
		out.Add(findings.Finding{Label: label, Record: c, Finding: check.Finding{
			File: c.File, Line: c.Line, Severity: severity, Rule: check.Rule(c.Rule), Message: c.Describe(),
		}})
	}
	summary := fmt.Sprintf("%d breaking, %d undecided, %d safe", counts["breaking"], counts["undecided"], counts["safe"])
	if counts["accepted"] > 0 {
		summary += fmt.Sprintf(", %d accepted", counts["accepted"])
	}
	return out.Finish(summary, strict)
}
