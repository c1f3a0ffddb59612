package main

import (
	"flag"
	"fmt"
	"strings"
)

func helpCommand() command {
	return command{
		name:     "help",
		synopsis: "[COMMAND]",
		summary:  "describe a command",
		details:  "Help lists the commands, or describes one with its flags and examples.",
		examples: []string{"mcpwire help convert"},
		setup:    func(*flag.FlagSet) action { return showHelp },
	}
}

func showHelp(args []string, con console) error {
	if len(args) == 0 {
		return con.print(overview())
	}
	if err := atMost(1, args); err != nil {
		return err
	}
	cmd, err := findCommand(args[0])
	if err != nil {
		return err
	}
	return con.print(cmd.help())
}

func overview() string {
	var text strings.Builder
	text.WriteString("mcpwire generates Go for the Model Context Protocol, and checks and proxies servers in any language.\n\n")
	text.WriteString("Usage: mcpwire COMMAND [ARGUMENTS]\n\nCommands:\n")
	for _, cmd := range commands() {
		fmt.Fprintf(&text, "  %-9s%s\n", cmd.name, cmd.summary)
	}
	text.WriteString("\nRevisions: " + revisionList())
	text.WriteString("\n\nA file may be - for standard input. The exit status is 0 on success, 1 if the\n" +
		"input is at fault, and 2 for bad usage or a file that cannot be read.\n" +
		"Run 'mcpwire help COMMAND' for flags and examples.\n")
	return text.String()
}

func (c command) help() string {
	var text, flagText strings.Builder
	fmt.Fprintf(&text, "Usage: mcpwire %s\n\n%s\n", strings.TrimSpace(c.name+" "+c.synopsis), c.details)
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(&flagText)
	c.setup(flags)
	flags.PrintDefaults()
	if flagText.Len() > 0 {
		fmt.Fprintf(&text, "\nFlags:\n%s", &flagText)
	}
	fmt.Fprintf(&text, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	return text.String()
}
