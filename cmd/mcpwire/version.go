package main

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
)

func versionCommand() command {
	return command{
		name:    "version",
		summary: "print the version of this program",
		details: `Version prints the module's version, the commit if the program was built in a
checkout, the Go that built it, and the protocol revisions that it knows.`,
		examples: []string{"mcpwire version"},
		setup:    func(*flag.FlagSet) action { return printVersion },
	}
}

func printVersion(args []string, con console) error {
	if err := atMost(0, args); err != nil {
		return err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	return con.print(fmt.Sprintf("mcpwire %s\n%s %s/%s\nrevisions %s\n",
		buildVersion(info), runtime.Version(), runtime.GOOS, runtime.GOARCH, revisionList()))
}

// buildVersion returns the module's version, and the commit if it is known.
func buildVersion(info *debug.BuildInfo) string {
	version := info.Main.Version
	if replacement := info.Main.Replace; replacement != nil {
		version = replacement.Version // the version required says nothing of the code
	}
	if version == "" {
		version = "(devel)"
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			version += " commit " + setting.Value
		}
	}
	return version
}

func revisionList() string {
	var dates []string
	for _, rev := range eras.All() {
		dates = append(dates, string(rev))
	}
	return strings.Join(dates, " ")
}
