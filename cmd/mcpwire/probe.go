package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/internal/cli/signin"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile"
)

func probeCommand() command {
	return command{
		name:     "probe",
		synopsis: "[-revision R] [-header H]... [-oauth] [-timeout D] [-contract FILE] [-transcript FILE] [-tools FILE] [-strict] [-format text|json|github|sarif] (URL | -- COMMAND... | -config FILE [NAME...])",
		summary:  "ask a live server what it answers at each revision",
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
	flags.Func("header", "send the header `H`, as \"Name: value\", or with @FILE each line of the file; may be repeated", func(h string) error {
		headers = append(headers, h)
		return nil
	})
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
		lines, err := headerLines(headers, con)
		if err != nil {
			return nil, err
		}
		target, err := probe.NewTarget(args, lines)
		if err != nil {
			return nil, usageError{err}
		}
		return []*probe.Target{target}, nil
	}
	if len(headers) > 0 {
		return nil, usagef("-header does not go with -config, whose servers have their own")
	}
	file, name, err := con.open(configPath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	config, err := probe.ReadConfig(name, data)
	if err != nil {
		return nil, err
	}
	targets, err := config.Targets(args)
	if err != nil {
		return nil, usageError{err}
	}
	return targets, nil
}

// signIn returns nil without -oauth.
func signIn(oauth *signin.Flags, target *probe.Target, con console) (*signin.Session, error) {
	if err := oauth.Check(target.Endpoint(), target.Header()); err != nil {
		return nil, usageError{err}
	}
	if !oauth.Enabled {
		return nil, nil
	}
	return oauth.Start(context.Background(), target.Endpoint(), target.Header(), con.stderr)
}

func headerLines(headers []string, con console) (lines []string, err error) {
	for _, header := range headers {
		path, inFile := strings.CutPrefix(header, "@")
		if !inFile {
			lines = append(lines, header)
			continue
		}
		file, _, err := con.open(path)
		if err != nil {
			return nil, err
		}
		text, err := io.ReadAll(textfile.NewReader(file))
		if file.Close(); err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			if strings.TrimSpace(line) != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines, nil
}

// probeUntilSignal lets no signal end the program while a server of its own is running.
func probeUntilSignal(target *probe.Target, opts probe.Options) (*probe.Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)
	return probe.Run(ctx, target, opts)
}

// probeFiles are the paths of the files to save, or empty.
type probeFiles struct{ transcript, tools, contract string }

func (f probeFiles) distinct(input string) bool {
	seen := map[string]bool{"-": true, filepath.Clean(input): true}
	for _, path := range []string{f.transcript, f.tools, f.contract} {
		if path == "" {
			continue
		}
		if path = filepath.Clean(path); seen[path] {
			return false
		}
		seen[path] = true
	}
	return true
}

func (f probeFiles) save(report *probe.Report) (err error) {
	if f.transcript != "" && report.Frames() > 0 {
		err = probe.Save(f.transcript, report.Transcript())
	}
	return errors.Join(err, saveIfWhole(f.tools, report.Tools), saveIfWhole(f.contract, report.Contract))
}

func saveIfWhole(path string, content func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	text, err := content()
	if err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return probe.Save(path, text)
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
		return con.print(matrixText(report))
	}
	return nil
}

func matrixText(report *probe.Report) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n", peertext.Printable(report.Server()))
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range report.Matrix() {
		for i := range row {
			row[i] = peertext.Printable(row[i])
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	columns.Flush()
	fmt.Fprintf(&text, "\n%s\n\n", probe.Legend)
	return text.String()
}
