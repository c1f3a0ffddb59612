// Mcpwire generates Go for the Model Context Protocol, and checks and proxies
// servers in any language. Run `mcpwire help` for its commands.
//
// It exits with status 0 on success, 1 if the input is at fault, and 2 for bad
// usage or a file that cannot be read or written.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"

	"github.com/mcpwire/mcpwire/internal/english"
)

// commands lists the commands in the order of the help text. Each has a file of its own.
func commands() []command {
	return []command{
		genCommand(),
		tableCommand(),
		convertCommand(),
		diffCommand(),
		schemaCommand(),
		checkCommand(),
		probeCommand(),
		proxyCommand(),
		tapCommand(),
		lintCommand(),
		breakingCommand(),
		versionCommand(),
		helpCommand(),
	}
}

const (
	exitOK    = 0
	exitInput = 1
	exitUsage = 2
)

// An exitStatus ends the program with another's status, and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	os.Exit(run(os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

func run(args []string, con console) int {
	if len(args) == 0 {
		fmt.Fprint(con.stderr, overview())
		return exitUsage
	}
	cmd, err := findCommand(args[0])
	if err != nil {
		con.report("mcpwire: %v\nRun 'mcpwire help' for the list.", err)
		return exitUsage
	}
	err = cmd.execute(args[1:], con)
	if errors.Is(err, flag.ErrHelp) {
		err = con.print(cmd.help())
	}
	if err == nil {
		return exitOK
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	con.report("mcpwire %s: %v", cmd.name, err)
	if is[usageError](err) {
		con.report("Run 'mcpwire help %s' for usage.", cmd.name)
		return exitUsage
	}
	if is[*fs.PathError](err) || is[*os.LinkError](err) {
		return exitUsage
	}
	return exitInput
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func findCommand(name string) (command, error) {
	if name == "-h" || name == "-help" || name == "--help" {
		return helpCommand(), nil
	}
	var names []string
	for _, cmd := range commands() {
		if cmd.name == name {
			return cmd, nil
		}
		names = append(names, cmd.name)
	}
	return command{}, usagef("unknown command %q%s", name, english.DidYouMean(name, names))
}
