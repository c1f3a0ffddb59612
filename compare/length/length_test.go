package length

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/stdio"
)

// measure counts the lines that hold code, and the tokens. It wants gofmt's
// layout and a bounded width, so that neither program wins by crowding.
func measure(t *testing.T, file string) (lines, tokens int) {
	source, err := os.ReadFile(file)
	if formatted, _ := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
		t.Fatalf("%s is unreadable or not formatted: %v", file, err)
	}
	for line := range strings.Lines(string(source)) {
		if len(line) > 120 {
			t.Errorf("%s: this line is too wide: %s", file, line)
		}
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			lines++
		}
	}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
	for _, next, _ := s.Scan(); next != token.EOF; _, next, _ = s.Scan() {
		tokens++
	}
	return lines, tokens
}

func TestOursIsNoLonger(t *testing.T) {
	ourLines, ourTokens := measure(t, "mcpwire/main.go")
	theirLines, theirTokens := measure(t, "gosdk/main.go")
	t.Logf("mcpwire: %d lines, %d tokens; go-sdk: %d lines, %d tokens", ourLines, ourTokens, theirLines, theirTokens)
	if ourLines > theirLines || ourTokens > theirTokens {
		t.Error("ours is longer")
	}
}

// told is what both servers must tell a client of either era.
const told = `page: add (Adds b to a.) multiply (Multiplies a by b.)
page: subtract (Subtracts b from a.)
add: {"value":9}
subtract: {"value":3}
multiply: {"value":18}
add with no b: isError true
template: notes://{id} note (One note.)
notes://plants: Water them on Fridays.
notes://nothing: not found true
prompt: explain (Asks for a lesson.) topic (What to explain.) required true
explain: user: Explain tides.
explain with no topic: code -32602
`

func TestBothWorkAlike(t *testing.T) {
	bin := t.TempDir()
	if output, err := exec.Command("go", "build", "-o", bin, "./mcpwire", "./gosdk").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, program := range []string{"mcpwire", "gosdk"} {
		for _, rev := range []eras.Revision{eras.V20251125, eras.V20260728} {
			t.Run(program+"/"+string(rev), func(t *testing.T) {
				carrier := must(stdio.Start(exec.Command(filepath.Join(bin, program)), stdio.CarrierOptions{}))
				if got := converse(wiretest.Context(t), wiretest.NewClient(t, carrier, rev)); got != told {
					t.Errorf("got\n%s\nwant\n%s", got, told)
				}
			})
		}
	}
}

func converse(ctx context.Context, c *dispatch.Client) string {
	var out strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&out, format, args...) }
	for page, err := range dispatch.Pages(ctx, c, tables.ListTools, nil) {
		say("page:")
		for _, tool := range must(page, err).Tools {
			say(" %s (%s)", tool.Name, tool.GetDescription())
		}
		say("\n")
	}
	call := func(name, arguments string) *mcptypes.CallToolResult {
		return must(dispatch.Do(ctx, c, tables.CallTool, &mcptypes.CallToolRequestParams{Name: name, Arguments: []byte(arguments)}))
	}
	for _, name := range []string{"add", "subtract", "multiply"} {
		say("%s: %s\n", name, call(name, `{"a":6,"b":3}`).StructuredContent)
	}
	say("add with no b: isError %v\n", call("add", `{"a":6}`).GetIsError())

	for _, template := range must(dispatch.Do(ctx, c, tables.ListResourceTemplates, nil)).ResourceTemplates {
		say("template: %s %s (%s)\n", template.URITemplate, template.Name, template.GetDescription())
	}
	note := resourceset.DefineTemplate[struct{ ID string }](`{"name":"note","uriTemplate":"notes://{id}"}`)
	text := must(note.Read(ctx, c, struct{ ID string }{"plants"})).Contents[0].(*mcptypes.TextResourceContents)
	say("%s: %s\n", text.URI, text.Text)
	_, err := note.Read(ctx, c, struct{ ID string }{"nothing"})
	say("notes://nothing: not found %v\n", errors.Is(err, resourceset.ErrNotFound))

	for _, prompt := range must(dispatch.Do(ctx, c, tables.ListPrompts, nil)).Prompts {
		argument := prompt.Arguments[0]
		say("prompt: %s (%s) %s (%s) required %v\n", prompt.Name, prompt.GetDescription(), argument.Name, argument.GetDescription(), argument.GetRequired())
	}
	params := &mcptypes.GetPromptRequestParams{Name: "explain", Arguments: map[string]string{"topic": "tides"}}
	message := must(dispatch.Do(ctx, c, tables.GetPrompt, params)).Messages[0]
	say("explain: %s: %s\n", message.Role, message.Content.(*mcptypes.TextContent).Text)
	_, err = dispatch.Do(ctx, c, tables.GetPrompt, &mcptypes.GetPromptRequestParams{Name: "explain"})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		say("explain with no topic: code %d\n", refusal.Code)
	}
	return out.String()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
