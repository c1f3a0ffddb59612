// Conformance runs the official suite against one process of a server and with a
// client, at each revision that the suite has requirements for, and scores the results.
// The suite's own exit status ignores its unscored scenarios; this one does not.
//
//	conformance SERVER CLIENT RESULTS
//	conformance -proxy SERVER MCPWIRE RESULTS
//
// SERVER is the built examples/server, and CLIENT the built clientdriver. The suite's
// program must be on PATH, and its reports go in folders under RESULTS. With -proxy the
// server's scenarios run through the proxy of MCPWIRE, the built command.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A target is a side and a revision, and how many scenarios the pinned suite has for it.
// The counts keep a misread list from passing as a short one.
type target struct {
	side, revision     string
	required, unscored int
	impossible         map[string]string // the scenarios that cannot pass here, and why
}

var targets = []target{
	{side: "server", revision: "2025-11-25", required: 30, unscored: 3}, {side: "server", revision: "2026-07-28", required: 37, unscored: 13},
	{side: "client", revision: "2025-11-25", required: 18, unscored: 7}, {side: "client", revision: "2026-07-28", required: 32, unscored: 7},
}

func main() {
	proxied := flag.Bool("proxy", false, "test the proxy")
	flag.Parse()
	if flag.NArg() != 3 {
		fmt.Fprintln(os.Stderr, "usage: conformance (SERVER CLIENT | -proxy SERVER MCPWIRE) RESULTS")
		os.Exit(2)
	}
	if err := run(*proxied, flag.Arg(0), flag.Arg(1), flag.Arg(2)); err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func run(proxied bool, server, client, results string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()

	suite, err := exec.LookPath("conformance")
	if err == nil {
		suite, err = filepath.EvalSymlinks(suite)
	}
	if err != nil {
		return err
	}
	if proxied {
		return errors.Join(runProxied(ctx, suite, server, client, "legacy", results), runProxied(ctx, suite, server, client, "modern", results))
	}
	url, stopServer, err := start(ctx, server)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopServer()) }()
	underTest := map[string]string{"server": "--url=" + url, "client": "--command=" + client}
	for _, t := range targets {
		err = errors.Join(err, t.run(ctx, suite, underTest[t.side], filepath.Join(results, t.side, t.revision)))
	}
	return err
}

// start starts the server on a free port. Its stop fails unless the server ends cleanly.
func start(ctx context.Context, server string, args ...string) (url string, stop func() error, err error) {
	cmd := exec.CommandContext(ctx, server, append(args, "-http", "127.0.0.1:0")...)
	pipe, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, err
	}
	log := bufio.NewReader(pipe)
	line, _ := log.ReadString('\n')
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		io.Copy(os.Stderr, log)
	}()
	stop = func() error {
		cmd.Process.Signal(syscall.SIGTERM) // if it has ended already, Wait says how
		defer time.AfterFunc(5*time.Second, func() { cmd.Process.Kill() }).Stop()
		<-copied
		if err := cmd.Wait(); err != nil {
			return fmt.Errorf("the server: %w", err)
		}
		return nil
	}
	url, listening := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !listening {
		return "", nil, errors.Join(fmt.Errorf("the server did not start: %q", line), stop())
	}
	return url, stop, nil
}

func (t target) run(ctx context.Context, suite, underTest, folder string) error {
	// The suite's program is dist/index.js in its package.
	list, err := os.ReadFile(filepath.Join(filepath.Dir(suite), "..", "requirements", t.revision+".yaml"))
	if err != nil {
		return err
	}
	// No earlier run's report may count.
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o777)); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(folder, "suite.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, suite, t.side, underTest, "--requirements", t.revision, "--output-dir", folder)
	cmd.Stdout, cmd.Stderr = log, log
	ran := cmd.Run()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if t.impossible != nil {
		ran = nil // it fails for those, and the reports tell of the others
	}
	if err := errors.Join(t.score(os.Stdout, readRequirements(string(list), t.side), os.DirFS(folder)), ran); err != nil {
		return fmt.Errorf("%s %s: %w; see %s", t.side, t.revision, err, log.Name())
	}
	return nil
}
