// Gateway serves every revision of the Model Context Protocol in front of a
// server that speaks any one of them.
//
//	gateway [flags] URL
//	gateway [flags] -- COMMAND [ARGUMENT]...
//
// It serves standard input and output, or with -http the path /mcp. It logs to
// standard error whatever it has to downgrade, repair or drop.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func main() {
	opts := options{log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	address := flag.String("http", "", "serve HTTP at `ADDRESS`, such as 127.0.0.1:8080, instead of stdio")
	flag.IntVar(&opts.connections, "connections", 64, "keep at most `N` connections to the server; for a command, each is a process")
	flag.DurationVar(&opts.answerTimeout, "patience", 5*time.Minute, "how long a legacy server's question waits for a modern client's answer")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: gateway [flags] (URL | -- COMMAND [ARGUMENT]...)")
		flag.PrintDefaults()
	}
	flag.Parse()

	var err error
	opts.dial, err = dialer(flag.Args())
	if err == nil && (opts.connections < 1 || opts.answerTimeout <= 0) {
		err = errors.New("-connections and -patience must be above zero")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gateway:", err)
		flag.Usage()
		os.Exit(2)
	}
	if err := run(opts, *address); err != nil {
		fmt.Fprintln(os.Stderr, "gateway:", err)
		os.Exit(1)
	}
}

func run(opts options, address string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	g, err := newGateway(opts)
	if err != nil {
		return err
	}
	defer g.pool.close()
	if address == "" {
		return stdio.Serve(ctx, g.router, stdio.Options{})
	}
	return serveHTTP(ctx, g.router, address)
}

// dialer returns what opens a connection to a URL, or to a new run of a command.
func dialer(target []string) (func() (dispatch.Carrier, error), error) {
	switch {
	case len(target) == 0:
		return nil, errors.New("name the upstream server")
	case !strings.Contains(target[0], "://"):
		_, err := exec.LookPath(target[0])
		return func() (dispatch.Carrier, error) {
			return stdio.Start(exec.Command(target[0], target[1:]...), stdio.CarrierOptions{Grace: time.Second / 2})
		}, err
	case len(target) > 1:
		return nil, fmt.Errorf("unexpected %q: flags go before the URL", target[1])
	}
	dial := func() (dispatch.Carrier, error) { return streamable.NewCarrier(target[0], streamable.CarrierOptions{}) }
	trial, err := dial()
	if err != nil {
		return nil, err
	}
	return dial, trial.Close()
}

func serveHTTP(ctx context.Context, r *dispatch.Router, address string) error {
	handler, err := streamable.NewHandler(r, streamable.Options{})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", handler)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	server.RegisterOnShutdown(handler.Drain)
	fmt.Fprintf(os.Stderr, "listening on http://%s/mcp\n", listener.Addr())

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
