package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
)

// revisionFlag declares a flag that takes a known revision, and is empty until set.
func revisionFlag(flags *flag.FlagSet, name, usage string) *eras.Revision {
	rev := new(eras.Revision)
	flags.Func(name, usage, func(s string) (err error) {
		*rev, err = eras.Parse(s)
		return err
	})
	return rev
}

// choiceFlag declares a flag that takes one of some words, by default the first.
func choiceFlag[T ~string](flags *flag.FlagSet, name, usage string, choices ...T) *T {
	choice, list := choices[0], joinWords(choices)
	flags.Func(name, fmt.Sprintf("%s: %s (default %s)", usage, list, choice), func(s string) error {
		if !slices.Contains(choices, T(s)) {
			return fmt.Errorf("want one of %s", list)
		}
		choice = T(s)
		return nil
	})
	return &choice
}

func joinWords[T ~string](words []T) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, ", ")
}

func findingsFormatFlag(flags *flag.FlagSet) *findings.Format {
	return choiceFlag(flags, "format", "print findings in the `FORMAT`", findings.Formats()...)
}

// listFlag declares a flag that takes words between commas, and may be repeated.
func listFlag(flags *flag.FlagSet, list *[]string, name, usage string) {
	flags.Func(name, usage, func(s string) error {
		for word := range strings.SplitSeq(s, ",") {
			*list = append(*list, strings.TrimSpace(word))
		}
		return nil
	})
}

// repeatedFlag declares a flag that takes any text, and may be repeated.
func repeatedFlag(flags *flag.FlagSet, list *[]string, name, usage string) {
	flags.Func(name, usage+"; may be repeated", func(value string) error {
		*list = append(*list, value)
		return nil
	})
}

// noneEmpty refuses an empty path, as an unset variable gives: it would be taken
// for no flag, and the run would write something else or somewhere else.
func noneEmpty(flags *flag.FlagSet, names ...string) (err error) {
	flags.Visit(func(f *flag.Flag) {
		if slices.Contains(names, f.Name) && f.Value.String() == "" {
			err = usagef("-%s is empty", f.Name)
		}
	})
	return err
}
