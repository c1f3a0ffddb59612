// Server is the reference server: one set of handlers for every revision, over
// standard input and output or over Streamable HTTP. Its tools, prompts and
// resources have the names that the official conformance suite asks for.
//
//	server [-http 127.0.0.1:PORT] [-keep-ping] [-era legacy|modern]
//
// Start reading at newServer.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func main() {
	address := flag.String("http", "", "serve HTTP at /mcp on this `address`, such as 127.0.0.1:8080, instead of stdio")
	keepPing := flag.Bool("keep-ping", false, "answer ping at 2026-07-28 too, which removed it")
	var revisions []eras.Revision
	flag.Func("era", "serve only the revisions of this `era`: legacy or modern", func(era string) error {
		revisions = slices.DeleteFunc(eras.All(), func(rev eras.Revision) bool { return fmt.Sprint(rev.Era()) != era })
		if len(revisions) == 0 {
			return errors.New("want legacy or modern")
		}
		return nil
	})
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "server: unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*address, *keepPing, revisions); err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

func run(address string, keepPing bool, revisions []eras.Revision) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	s, err := newServer(keepPing, revisions...)
	if err != nil {
		return err
	}
	if address == "" {
		return stdio.Serve(ctx, s.router, stdio.Options{})
	}
	return serveHTTP(ctx, s.router, address)
}

func serveHTTP(ctx context.Context, router *dispatch.Router, address string) error {
	handler, err := streamable.NewHandler(router, streamable.Options{})
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", handler)
	web := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	web.RegisterOnShutdown(handler.Drain)

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "listening on http://%s/mcp\n", listener.Addr())
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return shutDown(web)
	}
}

// shutDown gives the calls under way a second, and then cuts them off.
func shutDown(web *http.Server) error {
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	err := web.Shutdown(grace)
	if errors.Is(err, context.DeadlineExceeded) {
		return web.Close()
	}
	return err
}
