package main

import (
	"context"
	"flag"
	"io"
	"log/slog"
	"net/http"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/internal/cli/signin"
	"github.com/mcpwire/mcpwire/internal/cli/tap"
	"github.com/mcpwire/mcpwire/proxy"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func proxyCommand() command {
	return command{
		name: "proxy",
		synopsis: "[-http ADDRESS] [-keep-ping] [-header H]... [-oauth] [-forward NAME]...\n" +
			"         [-strict] [-check-schemas] [-record FILE] (URL | -- COMMAND...)",
		summary: "serve every revision, exactly, in front of any server",
		details: `Proxy stands in a server's place. It speaks each client's revision, downgrades what
that revision lacks, mends common faults, and logs each kind of change once on
standard error.

It serves standard input and output, or with -http the path /mcp, and /healthz for
a health check. An address with no host is on loopback.`,
		examples: []string{
			"mcpwire proxy -keep-ping -- ./server -verbose",
			"mcpwire proxy -http :8080 -- python3 server.py",
			"mcpwire proxy -http :8080 -forward Authorization http://127.0.0.1:3000/mcp",
		},
		setup: setupProxy,
	}
}

// proxyFlags are those that are no field of the proxy's Config.
type proxyFlags struct {
	address, record string
	stateKeys       string
	headers         []string
	oauth           signin.Flags
	checkSchemas    bool
	grace           time.Duration
	logFormat       *string
}

func setupProxy(flags *flag.FlagSet) action {
	var config proxy.Config
	var f proxyFlags
	flags.StringVar(&f.address, "http", "", "serve HTTP at `ADDRESS`, such as :8080, instead of stdio")
	flags.BoolVar(&config.KeepPing, "keep-ping", false, "answer ping at 2026-07-28 too, which removed it")
	repeatedFlag(flags, &f.headers, "header", "send the server the header `H`, as \"Name: value\", or with @FILE each line of the file")
	f.oauth.Add(flags)
	repeatedFlag(flags, &config.ForwardHeaders, "forward", "pass each client's header `NAME` to the server")
	repeatedFlag(flags, &config.HTTP.Hosts, "allow-host", "let clients reach the proxy as `NAME`, and else only as localhost")
	repeatedFlag(flags, &config.HTTP.Origins, "allow-origin", "let pages of `ORIGIN` call the proxy from a browser")
	flags.BoolVar(&config.Strict, "strict", false, "refuse faulty messages instead of mending them")
	flags.BoolVar(&f.checkSchemas, "check-schemas", false, "hold tools' arguments and output to their listed schemas")
	flags.StringVar(&f.record, "record", "", "append the clients' traffic to `FILE`, for check")
	flags.StringVar(&f.stateKeys, "state-keys", "", "seal requestState with the first line of `FILE`, and open it with any, as replicas need")
	flags.IntVar(&config.MaxConnections, "connections", 0, "keep at most `N` legacy sessions, and N shared connections (default 64 for a command, 10000 for a URL)")
	flags.DurationVar(&config.Timeout, "timeout", 10*time.Minute, "give up a request after the duration `D` without a response or progress")
	flags.DurationVar(&config.AnswerTimeout, "answer-timeout", 5*time.Minute, "keep a legacy server's question for a modern client for the duration `D`")
	flags.DurationVar(&f.grace, "grace", 5*time.Second, "at shutdown, give requests the duration `D` to finish")
	f.logFormat = choiceFlag(flags, "log-format", "log in the `FORMAT`", "text", "json")
	return func(args []string, con console) error {
		if err := noneEmpty(flags, "http", "record", "state-keys"); err != nil {
			return err
		}
		target, err := newTarget(args, f.headers, con)
		switch {
		case err != nil:
			return err
		case min(config.Timeout, config.AnswerTimeout, f.grace) <= 0 || config.MaxConnections < 0:
			return usagef("-connections, -timeout, -answer-timeout and -grace must be above zero")
		case len(config.ForwardHeaders) > 0 && (f.address == "" || target.Endpoint() == ""):
			return usagef("-forward needs HTTP on both sides: give -http and a URL")
		case f.oauth.Enabled && slices.ContainsFunc(config.ForwardHeaders, func(name string) bool { return strings.EqualFold(name, "Authorization") }):
			return usagef("-oauth signs in one user for all clients, so it does not go with -forward Authorization")
		}
		if f.stateKeys != "" {
			if config.StateKeys, err = parseFile(f.stateKeys, con, parseKeys); err != nil {
				return err
			}
		}
		session, err := signIn(&f.oauth, target, con)
		if err != nil {
			return err
		}
		client := new(http.Client)
		if session != nil {
			defer session.Close()
			client.Transport = session
		}
		config.Logger = slog.New(slog.NewTextHandler(con.stderr, nil))
		if *f.logFormat == "json" {
			config.Logger = slog.New(slog.NewJSONHandler(con.stderr, nil))
		}
		if f.checkSchemas {
			config.CheckSchemas = validate.Checker
		}
		p, err := proxy.New(upstreamOf(target, args, client), config)
		if err != nil {
			return usageError{err}
		}
		return f.serve(p, config.Logger, con)
	}
}

// parseKeys takes each line that is not blank as a key.
func parseKeys(name string, data []byte) (keys [][]byte, err error) {
	lines, err := nonBlankLines(name, data)
	for _, line := range lines {
		keys = append(keys, []byte(strings.TrimSpace(line)))
	}
	if len(keys) == 0 {
		return nil, usagef("%s holds no key", name)
	}
	return keys, err
}

func upstreamOf(target *probe.Target, args []string, client *http.Client) proxy.Upstream {
	if target.Endpoint() != "" {
		return proxy.URL(target.Endpoint(), streamable.CarrierOptions{Client: client, Header: target.Header()})
	}
	return proxy.Command(func() *exec.Cmd { return exec.Command(args[0], args[1:]...) })
}

// serve serves until the input ends or a signal comes, and closes the proxy.
func (f *proxyFlags) serve(p *proxy.Proxy, log *slog.Logger, con console) error {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	defer ignoreBrokenPipe()()
	var recorder *tap.Recorder
	if f.record != "" {
		r, err := startRecording(f.record, false, con)
		if err != nil {
			return err
		}
		defer r.finish()
		recorder = r.Recorder
	}
	defer func() {
		if err := p.Close(); err != nil { // which is no failure of the proxy's
			log.Warn("the upstream server did not end cleanly", "error", err)
		}
	}()
	if f.address == "" {
		return f.serveStdio(ctx, p, recorder, con)
	}
	listener, err := listen(f.address)
	if err != nil {
		return err
	}
	var endpoint http.Handler = p
	if recorder != nil {
		endpoint = recorder.Handler(p)
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", endpoint)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "ok\n") })
	return httpService{handler: mux, drain: p.Drain, grace: f.grace, log: log}.serve(ctx, listener, con)
}

func (f *proxyFlags) serveStdio(ctx context.Context, p *proxy.Proxy, recorder *tap.Recorder, con console) error {
	opts := stdio.Options{In: con.stdin, Out: con.stdout, Grace: f.grace}
	if recorder != nil {
		fromClient, fromProxy := recorder.Lines(tables.Client), recorder.Lines(tables.Server)
		defer fromProxy.Close()
		defer fromClient.Close()
		opts.In, opts.Out = io.TeeReader(con.stdin, fromClient), io.MultiWriter(fromProxy, con.stdout)
	}
	return p.ServeStreams(ctx, opts)
}
