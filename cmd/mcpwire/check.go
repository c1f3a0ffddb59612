package main

import (
	"errors"
	"flag"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
	"github.com/mcpwire/mcpwire/internal/english"
)

func checkCommand() command {
	return command{
		name:     "check",
		synopsis: "[-revision R] [-type NAME] [-strict] [-format text|json|github|sarif] FILE...",
		summary:  "say what is wrong in a recorded conversation",
		details: `Check finds the frames in each file: JSON Lines, pretty-printed frames, events, a
recording by tap, curl's output, a HAR file, or any log that holds them. It takes
the revision from the handshake or from _meta, pairs responses with requests, and
reports every fault with its line, pointer and rule.

It exits with status 1 if there are errors, or with -strict, warnings.`,
		examples: []string{
			"mcpwire check session.jsonl",
			"mcpwire check -strict -format json client.log server.log",
			`echo '{"name":"add"}' | mcpwire check -revision 2025-11-25 -type Tool -`,
		},
		setup: setupCheck,
	}
}

func setupCheck(flags *flag.FlagSet) action {
	revision := revisionFlag(flags, "revision", "assume the revision `R` where the input names none")
	definition := flags.String("type", "", "check bare values of the definition `NAME`, not frames")
	strict := flags.Bool("strict", false, "fail on warnings too")
	format := findingsFormatFlag(flags)
	return func(args []string, con console) error {
		if len(args) == 0 {
			return usagef("name a file, or - for standard input")
		}
		if err := stdinOnce(args...); err != nil {
			return err
		}
		opts := check.Options{Revision: *revision, Type: *definition}
		if _, err := check.New(opts, nil); errors.Is(err, check.ErrNoRevision) {
			return usagef("-type needs -revision")
		} else if err != nil {
			return usageError{err}
		}
		out := findings.NewPrinter(con.stdout, *format)
		var frames int
		var failures []error
		for _, arg := range args {
			n, err := checkFile(arg, opts, con, out.Print)
			frames, failures = frames+n, append(failures, err)
		}
		if err := errors.Join(failures...); err != nil {
			return err
		}
		return out.Finish(out.Tally()+" in "+english.Count(frames, "frame"), *strict)
	}
}

func checkFile(arg string, opts check.Options, con console, report func(check.Finding)) (frames int, err error) {
	file, name, err := con.open(arg)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	opts.File = name
	frames, err = check.Read(file, opts, report)
	if errors.Is(err, check.ErrNoRevision) {
		err = usagef("%s: %v: give it with -revision", name, err)
	}
	return frames, err
}
