package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"
)

// listen binds an address whose host defaults to loopback. A port alone will do.
func listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, usagef("-http: %v", err)
	}
	return listener, nil
}

// An httpService is a handler, and how it shuts down.
type httpService struct {
	handler http.Handler
	drain   func()        // ends the streams, which would hold up the shutdown; may be nil
	grace   time.Duration // for the other requests
	log     *slog.Logger
}

// serve serves until ctx is done.
func (s httpService) serve(ctx context.Context, listener net.Listener, con console) error {
	server := &http.Server{
		Handler: s.handler, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	if s.drain != nil {
		server.RegisterOnShutdown(s.drain)
	}
	con.report("listening on http://%s/mcp", listener.Addr())
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), s.grace)
	defer cancel()
	err := server.Shutdown(grace)
	if errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return err
}
