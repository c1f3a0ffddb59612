package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/english"
)

// A command is one subcommand and its help.
type command struct {
	name     string
	synopsis string // what follows the name
	summary  string // one line, for the list of commands
	details  string
	examples []string
	// setup declares the flags, and returns what to do once they are parsed.
	setup func(flags *flag.FlagSet) action
}

// An action runs a command on the arguments that are not flags.
type action func(args []string, con console) error

// A usageError is a fault in the command line, not in the input.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func (c command) execute(args []string, con console) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.setup(flags)
	operands, err := parseFlags(flags, args)
	if err != nil {
		return err
	}
	return act(operands, con)
}

// parseFlags returns the operands. Flags may stand anywhere before a "--".
func parseFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	var operands, literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usagef("%v%s", err, flagHint(flags, err))
		}
		if flags.NArg() == 0 {
			return append(operands, literal...), nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

func flagHint(flags *flag.FlagSet, err error) string {
	unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !ok {
		return ""
	}
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
	return english.DidYouMean(unknown, names)
}

// atMost refuses more than n operands.
func atMost(n int, args []string) error {
	if len(args) > n {
		return usagef("unexpected argument %q", args[n])
	}
	return nil
}

// exactly wants n operands, and says missing if there are fewer.
func exactly(n int, args []string, missing string) error {
	if len(args) < n {
		return usagef("%s", missing)
	}
	return atMost(n, args)
}

// stdinOnce refuses files of which more than one is standard input.
func stdinOnce(files ...string) error {
	if i := slices.Index(files, "-"); i >= 0 && slices.Contains(files[i+1:], "-") {
		return usagef("standard input can be read only once: name - once")
	}
	return nil
}
