package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os/signal"
	"syscall"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/internal/cli/signin"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
)

func probeCommand() command {
	return command{
		name: "probe",
		synopsis: "[-revision R] [-header H]... [-oauth] [-timeout D]\n" +
			"         [-contract FILE] [-transcript FILE] [-tools FILE] [-strict] [-format text|json|github|sarif]\n" +
			"         (URL | -- COMMAND... | -config FILE [NAME...])",
		summary: "ask a live server what it answers at each revision",
		details: `Probe starts the command, or calls the URL, once for each revision. It prints what
the server negotiated, what it answered beside what the table and its own
capabilities promise, and what check finds in all that it said. It sends only
discovery, list and ping requests, and never calls a tool.

With -config it probes the servers of a host's configuration, or those named.
Header values, tokens, the URL's credentials and a configuration's secrets are kept
out of the output and the files.

It exits with status 1 if there are errors, or with -strict, warnings.`,
		examples: []string{
			"mcpwire probe -- ./server -verbose",
			`mcpwire probe -header "Authorization: Bearer $TOKEN" http://127.0.0.1:8080/mcp`,
			"mcpwire probe -contract contract.json -transcript probe.jsonl -- ./server",
			"mcpwire probe -config .vscode/mcp.json",
		},
		setup: setupProbe,
	}
}

func setupProbe(flags *flag.FlagSet) action {
	revision := revisionFlag(flags, "revision", "try only the revision `R`")
	var headers []string // checked later, since a flag's error would repeat its value
	repeatedFlag(flags, &headers, "header", "send the header `H`, as \"Name: value\", or with @FILE each line of the file")
	var oauth signin.Flags
	oauth.Add(flags)
	config := flags.String("config", "", "probe the servers that a host's configuration `FILE` lists")
	timeout := flags.Duration("timeout", 10*time.Second, "wait for each answer for the duration `D`")
	var files probeFiles
	flags.StringVar(&files.contract, "contract", "", "save the server's tools, prompts and resources in `FILE`")
	flags.StringVar(&files.transcript, "transcript", "", "save every frame in `FILE`, one a line")
	flags.StringVar(&files.tools, "tools", "", "save the tool list in `FILE`, for gen -tools")
	strict := flags.Bool("strict", false, "fail on warnings too")
	format := findingsFormatFlag(flags)
	return func(args []string, con console) error {
		if err := noneEmpty(flags, "config", "contract"); err != nil {
			return err
		}
		targets, err := probeTargets(args, headers, *config, con)
		switch {
		case err != nil:
			return err
		case *timeout <= 0:
			return usagef("-timeout must be above zero")
		case !files.distinct(*config):
			return usagef("-contract, -transcript and -tools each need a file of their own")
		case len(targets) > 1 && files != probeFiles{}:
			return usagef("-contract, -transcript and -tools are for one server: name it")
		}
		opts := probe.Options{Timeout: *timeout, Progress: func(rev eras.Revision) { con.report("probing %s", rev) }}
		if *revision != "" {
			opts.Revisions = []eras.Revision{*revision}
		}
		var sole probe.Target // which has no URL if there are several
		if len(targets) == 1 {
			sole = *targets[0]
		}
		session, err := signIn(&oauth, &sole, con)
		if err != nil {
			return err
		}
		if session != nil {
			defer session.Close()
			opts.Transport = session
		}
		out := findings.NewPrinter(con.stdout, *format)
		if *format == findings.JSON { // the reports hold the findings
			out = findings.NewPrinter(io.Discard, *format)
		}
		var frames int
		var saved error
		for _, target := range targets {
			if target.Name != "" {
				con.report("%s: %s", peertext.Printable(target.Name), peertext.Printable(target.Action()))
			}
			report, err := probeUntilSignal(target, opts)
			if err != nil {
				return err
			}
			saved, frames = files.save(report), frames+report.Frames()
			if err := printReport(report, *format, con); err != nil {
				return err
			}
			for _, f := range report.Findings {
				out.Print(report.Placed(f, files.transcript))
			}
		}
		return errors.Join(out.Finish(out.Tally()+" in "+english.Count(frames, "frame"), *strict), saved)
	}
}

func probeTargets(args, headers []string, configPath string, con console) ([]*probe.Target, error) {
	if configPath == "" {
		target, err := newTarget(args, headers, con)
		return []*probe.Target{target}, err
	}
	if len(headers) > 0 {
		return nil, usagef("-header does not go with -config, whose servers have their own")
	}
	config, err := parseFile(configPath, con, probe.ReadConfig)
	if err != nil {
		return nil, err
	}
	targets, err := config.Targets(args)
	if err != nil {
		return nil, usageError{err}
	}
	return targets, nil
}

// probeUntilSignal lets no signal end the program while a server of its own is running.
func probeUntilSignal(target *probe.Target, opts probe.Options) (*probe.Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), append(stopSignals(), syscall.SIGQUIT)...)
	defer stop()
	defer ignoreBrokenPipe()()
	return probe.Run(ctx, target, opts)
}

// printReport prints what a format has beside the findings.
func printReport(report *probe.Report, format findings.Format, con console) error {
	switch {
	case format == findings.JSON:
		encoder := json.NewEncoder(con.stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	case format == findings.Text && len(report.Revisions) > 0:
		return con.print(report.Text())
	}
	return nil
}
