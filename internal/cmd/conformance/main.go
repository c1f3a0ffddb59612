// Conformance runs the official suite against one process of a server and with a
// client, at each revision that the suite has requirements for, and scores the results.
// The suite's own exit status ignores its unscored scenarios; this one does not.
//
//	conformance SERVER CLIENT RESULTS
//
// SERVER is the built examples/server, and CLIENT the built clientdriver. The suite's
// program must be on PATH, and its reports go in folders under RESULTS.
package main

import (
	"bufio"
	"context"
	"errors"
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
}

var targets = []target{
	{"server", "2025-11-25", 30, 3}, {"server", "2026-07-28", 37, 13},
	{"client", "2025-11-25", 18, 7}, {"client", "2026-07-28", 32, 7},
}

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: conformance SERVER CLIENT RESULTS")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func run(server, client, results string) (err error) {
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
func start(ctx context.Context, server string) (url string, stop func() error, err error) {
	cmd := exec.CommandContext(ctx, server, "-http", "127.0.0.1:0")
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
	if err := errors.Join(t.score(os.Stdout, readRequirements(string(list), t.side), os.DirFS(folder)), ran); err != nil {
		return fmt.Errorf("%s %s: %w; see %s", t.side, t.revision, err, log.Name())
	}
	return nil
}
