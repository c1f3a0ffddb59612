package main

import (
	"cmp"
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

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile"
)

func probeCommand() command {
	return command{
		name:     "probe",
		synopsis: "[-revision R] [-header H]... [-timeout D] [-contract FILE] [-transcript FILE] [-tools FILE] [-strict] [-format text|json|github|sarif] (URL | -- COMMAND...)",
		summary:  "ask a live server what it answers at each revision",
		details: `Probe starts the command, or calls the URL, once for each revision. It prints what
the server negotiated, what it answered beside what the table and its own
capabilities promise, and what check finds in all that it said. It sends only
discovery, list and ping requests, and never calls a tool.

Header values and the URL's credentials are kept out of the output and the files.
It exits with status 1 if there are errors, or with -strict, warnings.`,
		examples: []string{
			"mcpwire probe -- ./server -verbose",
			`mcpwire probe -header "Authorization: Bearer $TOKEN" http://127.0.0.1:8080/mcp`,
			"mcpwire probe -contract contract.json -transcript probe.jsonl -- ./server",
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
	timeout := flags.Duration("timeout", 10*time.Second, "wait for each answer for the duration `D`")
	var files probeFiles
	flags.StringVar(&files.contract, "contract", "", "save the server's tools, prompts and resources in `FILE`")
	flags.StringVar(&files.transcript, "transcript", "", "save every frame in `FILE`, one a line")
	flags.StringVar(&files.tools, "tools", "", "save the tool list in `FILE`, for gen -tools")
	strict := flags.Bool("strict", false, "fail on warnings too")
	format := findingsFormatFlag(flags)
	return func(args []string, con console) error {
		lines, err := headerLines(headers, con)
		if err != nil {
			return err
		}
		target, err := probe.NewTarget(args, lines)
		switch {
		case err != nil:
			return usageError{err}
		case *timeout <= 0:
			return usagef("-timeout must be above zero")
		case !files.distinct():
			return usagef("-contract, -transcript and -tools each need a file of their own")
		}
		opts := probe.Options{Timeout: *timeout, Progress: func(rev eras.Revision) { con.report("probing %s", rev) }}
		if *revision != "" {
			opts.Revisions = []eras.Revision{*revision}
		}
		report, err := probeUntilSignal(target, opts)
		if err != nil {
			return err
		}
		saved := files.save(report)
		return errors.Join(printProbe(report, *format, files.transcript, *strict, con), saved)
	}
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

func (f probeFiles) distinct() bool {
	seen := map[string]bool{"-": true}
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

func printProbe(report *probe.Report, format findings.Format, transcriptPath string, strict bool, con console) (err error) {
	out := findings.NewPrinter(con.stdout, format)
	switch format {
	case findings.Text:
		err = con.print(matrixText(report))
	case findings.JSON: // one report, which holds the findings
		encoder := json.NewEncoder(con.stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		out, err = findings.NewPrinter(io.Discard, format), encoder.Encode(report)
	}
	if err != nil {
		return err
	}
	for _, f := range report.Findings {
		place := check.Finding{File: cmp.Or(strings.TrimSpace(string(f.Revision)+" "+f.Method), report.Target), Severity: f.Severity, Rule: f.Rule, Pointer: f.Pointer, Message: f.Message}
		if transcriptPath != "" && f.Line > 0 {
			place.File, place.Line = transcriptPath, f.Line
		}
		out.Print(place)
	}
	return out.Finish(out.Tally()+" in "+english.Count(report.Frames(), "frame"), strict)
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
