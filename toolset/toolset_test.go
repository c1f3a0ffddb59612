package toolset_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
)

func connect(set *toolset.Set, revisions ...eras.Revision) *dispatch.Client {
	info := mcptypes.Implementation{Name: "test", Version: "1"}
	return wiretest.Dial(set.NewRouter(dispatch.Config{Info: info, Revisions: revisions}))
}

func atEachRevision(t *testing.T, entries []toolset.Entry, test func(t *testing.T, rev eras.Revision, c *dispatch.Client)) {
	set, err := toolset.New(entries...)
	if err != nil {
		t.Fatal(err)
	}
	for _, rev := range eras.All() {
		t.Run(string(rev), func(t *testing.T) {
			c := connect(set, rev)
			defer c.Close()
			test(t, rev, c)
		})
	}
}

func callRaw(t *testing.T, c *dispatch.Client, name, arguments string) (*mcptypes.CallToolResult, error) {
	return dispatch.Do(t.Context(), c, tables.CallTool, &mcptypes.CallToolRequestParams{Name: name, Arguments: json.RawMessage(arguments)})
}

func code(err error) int64 {
	if e, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return e.Code
	}
	return 0
}

func text(result *mcptypes.CallToolResult) string { return (&toolset.Error{Result: result}).Error() }

type paging struct {
	Page int `json:"page,omitzero"`
}

type findArgs struct {
	paging
	Name   string                   `json:"name"`
	Weight float64                  `json:"weight,omitzero"`
	Big    uint64                   `json:"big,omitzero"`
	Owner  toolset.Nullable[paging] `json:"owner,omitzero"`
	Pages  map[string][]*paging     `json:"pages,omitzero"`
}

const findDefinition = `{"name":"find","inputSchema":{"type":"object","properties":{"name":{"type":"string","maxLength":3}},"required":["name"]}}`

func TestArguments(t *testing.T) {
	find := toolset.Define[findArgs, string](findDefinition).Handle(func(_ context.Context, _ *dispatch.Call, args findArgs) (string, error) {
		seen, err := json.Marshal(args)
		return string(seen), err
	})
	atEachRevision(t, []toolset.Entry{find}, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		for arguments, want := range map[string]string{
			`{"name":"ok","NAME":"too long"}`:                       `{"name":"ok"}`,
			`{"name":"","page":1.0e1,"PAGE":3}`:                     `{"page":10,"name":""}`,
			`{"name":"","big":18446744073709551615}`:                `{"name":"","big":18446744073709551615}`,
			`{"name":"","owner":null}`:                              `{"name":"","owner":null}`,
			`{"name":"","owner":{"page":2.0,"Page":9}}`:             `{"name":"","owner":{"page":2}}`,
			`{"name":"","pages":{"a":[{"Page":1},{"page":20e-1}]}}`: `{"name":"","pages":{"a":[{},{"page":2}]}}`,
		} {
			if result, err := callRaw(t, c, "find", arguments); err != nil || text(result) != want {
				t.Errorf("%s: got %s, %v; want %s", arguments, text(result), err, want)
			}
		}
		for arguments, want := range map[string]string{
			``:                                      "/name ",
			`{"name":"too long"}`:                   "/name ",
			`{"name":"ok","name":"too long"}`:       "/name ",
			`{"name":"","weight":9007199254740993}`: "/weight",
			`{"name":"","page":1e30}`:               "page cannot hold",
		} {
			result, err := callRaw(t, c, "find", arguments)
			asProtocolError := code(err) == tables.CodeInvalidParams && strings.Contains(err.Error(), want)
			asResult := result.GetIsError() && strings.Contains(text(result), want)
			if asProtocolError != (rev < eras.V20251125) || asResult == asProtocolError {
				t.Errorf("%s: got %s, %v", arguments, text(result), err)
			}
		}
		if _, err := callRaw(t, c, "Find", `{}`); code(err) != tables.CodeInvalidParams {
			t.Errorf("an unknown tool: got %v", err)
		}
	})
}

func TestOutput(t *testing.T) {
	const schema = `{"type":"array","maxItems":2,"items":{"minimum":1.50}}`
	same := toolset.Define[map[string][]int, []int](`{"name":"same","inputSchema":{"type":"object"},"outputSchema":` + schema + `}`)
	entry := same.Handle(func(_ context.Context, _ *dispatch.Call, args map[string][]int) ([]int, error) {
		return args["list"], nil
	})
	atEachRevision(t, []toolset.Entry{entry}, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		modern := rev.Era() == eras.Modern
		list, err := dispatch.Do(t.Context(), c, tables.ListTools, nil)
		if err != nil || (string(list.Tools[0].OutputSchema) == schema) != modern {
			t.Errorf("the list: got %v, %v", list, err)
		}
		result, err := same.CallResult(t.Context(), c, map[string][]int{"list": {2, 3}})
		if err != nil || text(result) != "[2,3]" || (result.StructuredContent != nil) != modern {
			t.Errorf("the result: got %v, %v", result, err)
		}
		if out, err := same.Call(t.Context(), c, map[string][]int{"list": {2, 3}}); fmt.Sprint(out) != "[2 3]" {
			t.Errorf("the output: got %v, %v", out, err)
		}
		if _, err := same.Call(t.Context(), c, map[string][]int{"list": {1}}); code(err) != tables.CodeInternalError {
			t.Errorf("invalid output: got %v", err)
		}
		stricter := toolset.Define[map[string][]int, []int](`{"name":"same","inputSchema":{"type":"object"},"outputSchema":{"maxItems":0}}`)
		if _, err := stricter.Call(t.Context(), c, map[string][]int{"list": {2}}); err == nil || !strings.Contains(err.Error(), "invalid output") {
			t.Errorf("output that the client's schema refuses: got %v", err)
		}
	})
}

func TestHandlerErrors(t *testing.T) {
	type args struct {
		Do string `json:"do"`
	}
	tool := toolset.Define[args, *mcptypes.CallToolResult](
		`{"name":"t","inputSchema":{"type":"object","properties":{"do":{"type":"string","x-mcp-header":"Do"}}}}`)
	entry := tool.HandleResult(func(_ context.Context, c *dispatch.Call, a args) (*mcptypes.CallToolResult, error) {
		switch a.Do {
		case "fail":
			return nil, errors.New("out of paper")
		case "refuse":
			return nil, fmt.Errorf("wrapped: %w", dispatch.Errorf(7, "no"))
		case "result":
			return nil, &toolset.Error{Result: toolset.Text("as given")}
		case "ask":
			if c.State() == "" {
				c.SetState("asked")
				return nil, c.NeedInput(nil)
			}
			return toolset.Text(c.State()), nil
		}
		return &mcptypes.CallToolResult{Content: []mcptypes.ContentBlock{&mcptypes.AudioContent{MIMEType: "audio/wav"}}}, nil
	})
	atEachRevision(t, []toolset.Entry{entry}, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		for do, want := range map[string]string{"fail": "out of paper", "result": "as given"} {
			_, err := tool.Call(t.Context(), c, args{do})
			if failed, ok := errors.AsType[*toolset.Error](err); !ok || failed.Error() != want {
				t.Errorf("%s: got %v", do, err)
			}
		}
		if _, err := tool.Call(t.Context(), c, args{"refuse"}); code(err) != 7 {
			t.Errorf("a protocol error: got %v", err)
		}
		if result, err := tool.Call(t.Context(), c, args{"ask"}); err != nil || text(result) != "asked" {
			t.Errorf("a second round: got %v, %v", result, err)
		}
		if result, err := tool.Call(t.Context(), c, args{"play"}); err != nil || strings.Contains(text(result), "audio") != (rev == eras.V20241105) {
			t.Errorf("audio: got %v, %v", result, err)
		}
	})
}

func TestMirroredArguments(t *testing.T) {
	type args = map[string]string
	tool := toolset.Define[args, string](`{"name":"t","inputSchema":{"type":"object","properties":{"do":{"type":"string","x-mcp-header":"Do"}}}}`)
	entry := tool.Handle(func(context.Context, *dispatch.Call, args) (string, error) { return "done", nil })
	set, _ := toolset.New(entry)
	info := mcptypes.Implementation{Name: "s", Version: "1"}
	router := dispatch.NewRouter(nil, dispatch.Config{Info: info, FindTool: set.Find})
	dispatch.Handle(router, tables.CallTool, set.Call) // with no list to learn the header from
	unlisted := wiretest.Dial(router)
	defer unlisted.Close()
	if _, err := tool.Call(t.Context(), unlisted, args{"do": "play"}); err != nil {
		t.Errorf("a tool that was never listed: got %v", err)
	}

	answer := func(r *dispatch.Router) string {
		conn := r.NewConn(dispatch.ConnOptions{})
		defer conn.Close()
		return string(conn.Serve(t.Context(), dispatch.Inbound{
			Header: map[string][]string{"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"t"}, "Mcp-Param-Do": {"play"}},
			Frame: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":{"do":"fail"},"_meta":` +
				`{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`),
		}).Frame)
	}
	registered, unchecked := dispatch.NewRouter(nil, dispatch.Config{Info: info}), dispatch.NewRouter(nil, dispatch.Config{Info: info})
	toolset.Register(registered, entry)
	for _, r := range []*dispatch.Router{set.NewRouter(dispatch.Config{Info: info}), registered} {
		if got := answer(r); !strings.Contains(got, "-32020") {
			t.Errorf("a header at odds with the body: got %s", got)
		}
	}
	set.Register(unchecked)
	if got := answer(unchecked); !strings.Contains(got, "done") {
		t.Errorf("Set.Register leaves the check to Config.FindTool: got %s", got)
	}
}

func TestNewNamesEveryFault(t *testing.T) {
	entry := func(definition string) toolset.Entry {
		return toolset.Define[struct{}, string](definition).Handle(func(context.Context, *dispatch.Call, struct{}) (string, error) { return "", nil })
	}
	_, err := toolset.New(entry(findDefinition), entry(findDefinition), toolset.Entry{}, entry(`{"name":"bare"}`),
		entry(`{"name":"out","inputSchema":{"type":"object"},"outputSchema":{"type":7}}`), toolset.Define[int, int](findDefinition).Handle(nil))
	for _, want := range []string{`two tools are named "find"`, "entry 2 is empty", "/inputSchema", `outputSchema of the tool "out"`, "a nil handler"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
