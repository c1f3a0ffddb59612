package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"

	"github.com/mcpwire/mcpwire/internal/cli/convert"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

func convertCommand() command {
	return command{
		name:     "convert",
		synopsis: "-from R -to R [-type NAME] [-lenient] [-lossy] FILE",
		summary:  "decode a value at one revision and encode it at another",
		details: `Convert checks one JSON value against the revision -from, and prints it as the
revision -to wants it. Members that -to lacks are left out, and those that it
demands get their defaults. Where neither is safe, convert fails and names the
place. With the same revision twice, it validates.

Without -type the value is a JSON-RPC message, and its method decides its params.
A result does not say what it answers, so name its type.`,
		examples: []string{
			`echo '{"content":[]}' | mcpwire convert -from 2025-11-25 -to 2026-07-28 -type CallToolResult -`,
			"mcpwire convert -from 2026-07-28 -to 2024-11-05 -type CallToolResultResponse -lossy reply.json",
			"mcpwire convert -from 2025-06-18 -to 2025-06-18 -lenient request.json",
		},
		setup: setupConvert,
	}
}

func setupConvert(flags *flag.FlagSet) action {
	from := revisionFlag(flags, "from", "read at the revision `R`")
	to := revisionFlag(flags, "to", "write at the revision `R`")
	var opts convert.Options
	flags.StringVar(&opts.Type, "type", "", "the value's definition in the schema, by `NAME` (default JSONRPCMessage)")
	flags.BoolVar(&opts.Lenient, "lenient", false, "repair common faults in the input, and report each")
	flags.BoolVar(&opts.Lossy, "lossy", false, "replace or drop what -to cannot carry, and report each change")
	return func(args []string, con console) error {
		opts.From, opts.To = *from, *to
		if opts.From == "" || opts.To == "" {
			return usagef("both -from and -to are required")
		}
		if err := exactly(1, args, "name a file, or - for standard input"); err != nil {
			return err
		}
		opts.Type = cmp.Or(opts.Type, convert.AnyMessage)
		converter, err := convert.New(opts)
		if err != nil {
			return usageError{err}
		}
		return convertFile(converter, args[0], con)
	}
}

func convertFile(converter *convert.Converter, arg string, con console) error {
	file, name, err := con.open(arg)
	if err != nil {
		return err
	}
	defer file.Close()
	out, notes, err := converter.Convert(file)
	if syntax, ok := errors.AsType[*convert.SyntaxError](err); ok {
		return fmt.Errorf("%s:%w", name, syntax)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, note := range notes {
		con.report("%s: %s", name, peertext.Printable(note))
	}
	return con.print(string(out) + "\n")
}
