package main

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/authtest"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/transport/sse"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// expect checks all of the output, and a part of the error.
func expect(t *testing.T, opts options, output, failure string) {
	t.Helper()
	var out strings.Builder
	err := run(wiretest.Context(t), opts, &out, new(authtest.Terminal))
	if out.String() != output || (err == nil) != (failure == "") || !strings.Contains(fmt.Sprint(err), failure) {
		t.Errorf("%+v: got %q, %v; want %q, %q", opts, out.String(), err, output, failure)
	}
}

func TestWithHello(t *testing.T) {
	hello := []string{testenv.Build(t, "../hello")}
	for _, rev := range eras.All() {
		only := []eras.Revision{rev}
		expect(t, options{server: hello, revisions: only}, "hello 1.0.0 speaks "+string(rev)+"\ngreet\tGreets someone by name.\n", "")
		expect(t, options{server: hello, revisions: only, tool: "greet", arguments: `{"name":"world"}`}, "Hello, world!\n", "")
	}
	expect(t, options{server: hello, tool: "greet", arguments: `{"name":"\u001b[2J"}`}, "Hello, \ufffd[2J!\n", "")
	expect(t, options{server: hello, tool: "greet", arguments: `{"name":7}`}, "invalid arguments for the tool \"greet\": /name must be a string, not the number 7\n", "the tool failed")
	expect(t, options{server: hello, tool: "greet", arguments: `[`}, "", "/params/arguments")
	expect(t, options{server: hello, tool: "wave", arguments: `{}`}, "", `unknown tool "wave"`)
}

func TestOverHTTP(t *testing.T) {
	handler, err := streamable.NewHandler(wiretest.NewServer(dispatch.Config{}).Router, streamable.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	expect(t, options{server: []string{server.URL}, tool: "echo", arguments: `{"text":"hi"}`}, "hi\n", "")
	expect(t, options{server: []string{server.URL, "-call"}}, "", "flags come first")
}

func TestSignInOverSSE(t *testing.T) {
	handler, err := sse.NewHandler(wiretest.NewServer(dispatch.Config{}).Router, sse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	opts := options{server: []string{authtest.NewIssuer(t).Protect(t, handler)}, tool: "echo", arguments: `{"text":"hi"}`}
	expect(t, opts, "", "401")
	opts.oauth = true
	expect(t, opts, "hi\n", "")
}
