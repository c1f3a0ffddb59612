package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"log/slog"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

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
		if err := noneEmpty(flags, "http", "record"); err != nil {
			return err
		}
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
