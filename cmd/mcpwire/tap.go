package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
	"github.com/mcpwire/mcpwire/internal/cli/tap"
)

func tapCommand() command {
	return command{
		name:     "tap",
		synopsis: "[-http ADDRESS] [-record FILE] [-check] (URL | -- COMMAND...)",
		summary:  "record or check what a host and a server say, and change nothing",
		details: `Tap stands in a server's place, and passes every byte on unchanged. In front of a
command it serves standard input and output, and exits with the server's status. In
front of a URL it serves HTTP at /mcp, by default on a free port of loopback.

A slow disk or checker never holds up the traffic: records are left out instead, and
counted. Of the headers it records only the protocol's own, and no credentials.`,
		examples: []string{
			"mcpwire tap -record session.jsonl -- ./server",
			"mcpwire tap -check -http :8080 http://127.0.0.1:3000/mcp",
		},
		setup: setupTap,
	}
}

func setupTap(flags *flag.FlagSet) action {
	address := flags.String("http", "", "in front of a URL, serve at `ADDRESS`, such as :8080")
	path := flags.String("record", "", "append the traffic to `FILE`, for check")
	checks := flags.Bool("check", false, "print findings on standard error as they happen")
	return func(args []string, con console) error {
		target, err := newTarget(args, nil, con)
		switch {
		case err != nil:
			return err
		case *address != "" && target.Endpoint() == "":
			return usagef("-http needs a URL, since a change of transport changes bytes: 'mcpwire proxy -http ADDRESS -record FILE' does that")
		}
		defer ignoreBrokenPipe()()
		r, err := startRecording(*path, *checks, con)
		if err != nil {
			return err
		}
		defer r.finish()
		if target.Endpoint() == "" {
			return tapStdio(r.Recorder, args, con)
		}
		return tapHTTP(r.Recorder, target.Endpoint(), cmp.Or(*address, ":0"), con)
	}
}

// An exitStatus ends the program with another's status, and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func tapStdio(recorder *tap.Recorder, args []string, con console) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals()...)
	defer signal.Stop(signals)
	server := exec.Command(args[0], args[1:]...)
	server.Stderr = con.stderr
	err := recorder.Run(server, con.stdin, con.stdout, signals)
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitStatus(128 + int(status.Signal())) // as a shell says it
	}
	return exitStatus(exit.ExitCode())
}

func tapHTTP(recorder *tap.Recorder, endpoint, address string, con console) error {
	server, err := url.Parse(endpoint)
	if err != nil {
		return err
	}
	listener, err := listen(address)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	log := slog.New(slog.NewTextHandler(con.stderr, nil))
	return httpService{handler: recorder.Reverse(server, log), grace: time.Second, log: log}.serve(ctx, listener, con)
}

// A recording is a recorder with its file and its printer of findings, either of which may be nil.
type recording struct {
	*tap.Recorder
	file     *os.File
	findings *findings.Printer
	con      console
}

func startRecording(path string, checks bool, con console) (r *recording, err error) {
	r = &recording{con: con}
	opts := tap.Options{
		// A host starts its server again and again, and each run appends.
		Connection: fmt.Sprintf("%d-%d", time.Now().UnixMicro(), os.Getpid()),
		OnError:    func(err error) { con.report("mcpwire: %v", err) },
	}
	if checks {
		r.findings = findings.NewPrinter(con.stderr, findings.Text)
		if opts.Log, err = check.NewLog(check.Options{File: "tap"}, r.findings.Print); err != nil {
			return nil, err
		}
	}
	if path == "-" {
		return nil, usagef("-record needs a file: standard output may carry the protocol")
	}
	if path != "" {
		r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600) // tools' arguments and results may be private
		if err != nil {
			return nil, err
		}
		opts.Out = r.file
	}
	r.Recorder = tap.NewRecorder(opts)
	return r, nil
}

// finish says what the recording lacks. That is no reason to change the exit status, which a host takes for the server's.
func (r *recording) finish() {
	const timeout = 5 * time.Second
	err := r.Close(timeout)
	if err != tap.ErrUnfinished {
		if r.file != nil {
			err = errors.Join(err, r.file.Close())
		}
		if r.findings != nil {
			r.con.report("%s", r.findings.Tally())
		}
	}
	if err != nil {
		r.con.report("mcpwire: %v", err)
	}
}
