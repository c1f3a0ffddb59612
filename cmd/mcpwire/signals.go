package main

import (
	"os"
	"os/signal"
	"syscall"
)

// stopSignals are those that ask a program to end.
func stopSignals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} }

// ignoreBrokenPipe makes a reader that has gone a write error, and not the end of
// the process. Unlike signal.Ignore it is not inherited by the server.
func ignoreBrokenPipe() (restore func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGPIPE)
	return func() { signal.Stop(signals) }
}
