// Client lists a server's tools, or calls one, whichever era and transport the server has.
//
//	client [-revision R] [-oauth] [-call TOOL [-args JSON]] (URL | COMMAND [ARG...])
//
// It exits with 1 if the server or the tool fails, and with 2 for bad usage.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"time"
	"unicode"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/auth/oauth"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/sse"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

type options struct {
	server    []string // a URL, or a command and its arguments
	revisions []eras.Revision
	tool      string
	arguments string
	oauth     bool
}

func main() {
	var opts options
	flag.Func("revision", "speak only this `revision`, not the newest that the server does", func(text string) error {
		rev, err := eras.Parse(text)
		opts.revisions = []eras.Revision{rev}
		return err
	})
	flag.StringVar(&opts.tool, "call", "", "call this `tool` instead of listing them")
	flag.StringVar(&opts.arguments, "args", "{}", "the tool's arguments, as a JSON `object`")
	flag.BoolVar(&opts.oauth, "oauth", false, "sign in with a browser if the server at the URL asks")
	timeout := flag.Duration("timeout", 5*time.Minute, "give up after this `duration`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: client [flags] (URL | COMMAND [ARG...])")
		flag.PrintDefaults()
	}
	flag.Parse()
	opts.server = flag.Args()
	if len(opts.server) == 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, *timeout)
	defer cancel()
	if err := run(ctx, opts, os.Stdout, os.Stderr); err != nil {
		printLine(os.Stderr, "client: %v", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, opts options, out, prompts io.Writer) error {
	var httpOpts sse.CarrierOptions
	if opts.oauth {
		browser, err := oauth.ListenLoopback(0, func(url string) { printLine(prompts, "To sign in, open this URL in a browser:\n%s", url) })
		if err != nil {
			return err
		}
		defer browser.Close()
		transport, err := oauth.NewTransport(opts.server[0], oauth.Config{ClientName: "client", RedirectURL: browser.RedirectURL(), Authorize: browser.Authorize})
		if err != nil {
			return err
		}
		httpOpts.Client = &http.Client{Transport: transport}
	}
	carrier, err := dial(opts.server, httpOpts)
	if err != nil {
		return err
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{
		Info:      mcptypes.Implementation{Name: "client", Version: "1.0.0"},
		Revisions: opts.revisions,
		Wire:      dispatch.WireConfig{Options: []codec.Option{codec.Lenient(nil)}},
	})
	defer client.Close()
	if opts.tool == "" {
		return list(ctx, client, out)
	}
	return call(ctx, client, &mcptypes.CallToolRequestParams{Name: opts.tool, Arguments: json.RawMessage(opts.arguments)}, out)
}

func dial(server []string, httpOpts sse.CarrierOptions) (dispatch.Carrier, error) {
	switch {
	case !strings.Contains(server[0], "://"):
		return stdio.Start(exec.Command(server[0], server[1:]...), stdio.CarrierOptions{})
	case len(server) > 1:
		return nil, fmt.Errorf("%q follows the URL, but flags come first", server[1])
	}
	return sse.NewFallbackCarrier(server[0], httpOpts)
}

func list(ctx context.Context, client *dispatch.Client, out io.Writer) error {
	server, err := client.Connect(ctx)
	if err != nil {
		return err
	}
	printLine(out, "%s %s speaks %s", server.Info.Name, server.Info.Version, server.Revision)
	if server.Capabilities.Tools == nil {
		return nil
	}
	for page, err := range dispatch.Pages(ctx, client, tables.ListTools, nil) {
		if err != nil {
			return err
		}
		for _, tool := range page.Tools {
			printLine(out, "%s\t%s", tool.Name, tool.GetDescription())
		}
	}
	return nil
}

func call(ctx context.Context, client *dispatch.Client, params *mcptypes.CallToolRequestParams, out io.Writer) error {
	result, err := dispatch.Do(ctx, client, tables.CallTool, params, dispatch.WithProgress(func(p *mcptypes.ProgressNotificationParams) {
		printLine(os.Stderr, "progress %g %s", p.Progress, p.GetMessage())
	}))
	if err != nil {
		return err
	}
	for _, block := range result.Content {
		if text, ok := block.(*mcptypes.TextContent); ok {
			printLine(out, "%s", text.Text)
			continue
		}
		whole, err := json.Marshal(block)
		if err != nil {
			return err
		}
		printLine(out, "%s", whole)
	}
	if result.StructuredContent != nil {
		printLine(out, "%s", result.StructuredContent)
	}
	if result.GetIsError() {
		return errors.New("the tool failed")
	}
	return nil
}

// printLine keeps a server's text from steering the terminal.
func printLine(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf(format, args...)))
}
