// Proxy is package proxy as the command runs it, in front of the program ready on stdio.
package main

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/mcpwire/mcpwire/compare/bench/measured"
	"github.com/mcpwire/mcpwire/proxy"
)

func main() {
	// The child ends when this pipe does. It is never asked for a report.
	requests, held, err := os.Pipe()
	measured.Check(err)
	defer held.Close()
	p, err := proxy.New(proxy.Command(func() *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(os.Args[0]), "ready"))
		cmd.ExtraFiles = []*os.File{requests, os.Stderr}
		return cmd
	}), proxy.Config{Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))})
	measured.Check(err)
	measured.Main(func() error { return p.ServeStdio(context.Background()) }, p)
}
