package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/english"
)

func checkCommand() command {
	return command{
		name:     "check",
		synopsis: "[-revision R] [-type NAME] [-strict] [-format text|json] FILE...",
		summary:  "say what is wrong in a recorded conversation",
		details: `Check reads each file as one conversation: JSON Lines, pretty-printed frames, an
array of frames, a body of server-sent events, or a log with a prefix before each
frame. It takes the revision from the handshake or from _meta, pairs responses
with requests, and reports every fault with its line, pointer and rule.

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
	format := choiceFlag(flags, "format", "print findings in the `FORMAT`", "text", "json")
	return func(args []string, con console) error {
		if len(args) == 0 {
			return usagef("name a file, or - for standard input")
		}
		if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
			return usagef("standard input can be read only once: name - once")
		}
		opts := check.Options{Revision: *revision, Type: *definition}
		if _, err := check.New(opts, nil); errors.Is(err, check.ErrNoRevision) {
			return usagef("-type needs -revision")
		} else if err != nil {
			return usageError{err}
		}
		out := newFindingPrinter(con.stdout, *format)
		var frames int
		var failures []error
		for _, arg := range args {
			n, err := checkFile(arg, opts, con, out.print)
			frames, failures = frames+n, append(failures, err)
		}
		if err := errors.Join(failures...); err != nil {
			return err
		}
		return out.finish(frames, *strict)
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

// A findingPrinter prints findings as they come, and counts them.
type findingPrinter struct {
	out              io.Writer
	asJSON, coloured bool
	errors, warnings int
	err              error // the first failure to write
}

func newFindingPrinter(out io.Writer, format string) *findingPrinter {
	return &findingPrinter{out: out, asJSON: format == "json", coloured: wantsColour(out)}
}

func wantsColour(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (p *findingPrinter) print(f check.Finding) {
	const red, yellow, plain = "\x1b[1;31m", "\x1b[1;33m", "\x1b[0m"
	colour := red
	if f.Severity == check.SeverityError {
		p.errors++
	} else {
		p.warnings++
		colour = yellow
	}
	switch severity := string(f.Severity); {
	case p.err != nil:
	case p.asJSON:
		encoder := json.NewEncoder(p.out)
		encoder.SetEscapeHTML(false)
		p.err = encoder.Encode(f)
	case p.coloured:
		_, p.err = fmt.Fprintln(p.out, strings.Replace(f.String(), ": "+severity+":", ": "+colour+severity+plain+":", 1))
	default:
		_, p.err = fmt.Fprintln(p.out, f)
	}
}

// finish prints the closing count, and returns an error if the check failed.
func (p *findingPrinter) finish(frames int, strict bool) error {
	if !p.asJSON && p.err == nil {
		_, p.err = fmt.Fprintf(p.out, "%s and %s in %s\n", english.Count(p.errors, "error"), english.Count(p.warnings, "warning"), english.Count(frames, "frame"))
	}
	switch {
	case p.err != nil:
		return p.err
	case p.errors > 0:
		return errors.New("failed")
	case p.warnings > 0 && strict:
		return errors.New("failed on warnings, as -strict asks")
	}
	return nil
}
