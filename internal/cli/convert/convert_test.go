package convert

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
)

const (
	first   = eras.V20241105
	batched = eras.V20250326
	june    = eras.V20250618
	legacy  = eras.V20251125
	modern  = eras.V20260728
)

// A conversion is an input and its exact output, or the start of its error.
// The start of each note follows the output, on a line of its own.
type conversion struct {
	opts     Options
	in, want string
}

func at(rev eras.Revision, name string) Options { return between(rev, rev, name) }

func between(from, to eras.Revision, name string) Options {
	return Options{From: from, To: to, Type: name}
}

func (o Options) lenient() Options { o.Lenient = true; return o }
func (o Options) lossy() Options   { o.Lossy = true; return o }

func unchanged(opts Options, text string) conversion { return conversion{opts, text, text} }

func check(t *testing.T, conversions ...conversion) {
	t.Helper()
	for _, c := range conversions {
		converter, err := New(c.opts)
		if err != nil {
			t.Fatal(err)
		}
		out, notes, err := converter.Convert(strings.NewReader(c.in))
		got, want := append([]string{string(out)}, notes...), strings.Split(c.want, "\n")
		if err != nil {
			got[0] = err.Error()
		}
		same := len(got) == len(want)
		for i := 0; same && i < len(got); i++ {
			same = strings.HasPrefix(got[i], want[i])
		}
		if !same {
			t.Errorf("%+v %.200s\n got %.400q\nwant %q", c.opts, c.in, got, want)
		}
	}
}

func TestNull(t *testing.T) {
	check(t,
		conversion{at(legacy, "ListPromptsResult"), `{"prompts":null}`, "at /prompts: expected"},
		conversion{at(legacy, "ListPromptsResult").lenient(), `{"prompts":null}`, "{\"prompts\":[]}\nat /prompts: read null"},
		conversion{at(june, "ListRootsResult"), `{"roots":[null]}`, "at /roots/0: expected"},
		conversion{at(june, "Root"), `{"uri":"file:///","name":null}`, "at /name: expected"},
		conversion{at(june, "Root").lenient(), `{"uri":"file:///","name":null}`, "{\"uri\":\"file:///\"}\nat /name: dropped"},
		unchanged(at(june, "LoggingMessageNotificationParams"), `{"data":null,"level":"info"}`),
	)
}

func TestPresence(t *testing.T) {
	check(t,
		unchanged(at(june, "ToolAnnotations"), `{"destructiveHint":false}`),
		unchanged(at(june, "ServerCapabilities"), `{"logging":{}}`),
		unchanged(at(june, "PaginatedRequestParams"), `{"cursor":""}`),
		unchanged(at(june, "Annotations"), `{"priority":0}`),
		conversion{at(june, "Root"), `{"name":"home"}`, "at /uri: expected this required member"},
	)
}

func TestNumbers(t *testing.T) {
	check(t,
		unchanged(at(legacy, "RequestId"), `123456789012345678901234567890`),
		unchanged(at(legacy, "ProgressToken"), `"12"`),
		conversion{at(legacy, "TaskMetadata"), `{"ttl":6e4}`, `{"ttl":60000}`},
		conversion{at(legacy, "TaskMetadata"), `{"ttl":0.5}`, "at /ttl: expected"},
		conversion{at(legacy, "Annotations"), `{"priority":1.5}`, "at /priority: expected"},
	)
}

func TestUnknownMembersAndNames(t *testing.T) {
	check(t,
		unchanged(at(june, "Root"), `{"uri":"file:///","z":[1.50],"a":null}`),
		unchanged(at(june, "Root"), `{"uri":"file:///","URI":7}`),
		conversion{at(june, "Root"), `{"URI":"file:///"}`, "at /uri: expected"},
		conversion{at(june, "Root"), `{"uri":"a","\u0075ri":"b"}`, "at /uri: expected"},
	)
}

func TestRevisions(t *testing.T) {
	const audio = `{"content":[{"type":"audio","data":"","mimeType":"audio/ogg"}]}`
	check(t,
		conversion{between(june, first, "Prompt"), `{"name":"p","title":"P"}`, `{"name":"p"}`},
		conversion{between(modern, legacy, "EmptyResult"), `{"resultType":"complete"}`, `{}`},
		conversion{between(first, modern, "EmptyResult"), `{}`, `{"resultType":"complete"}`},
		conversion{between(june, first, "CallToolResult"), audio, "at /content/0"},
		conversion{between(june, first, "CallToolResultResponse").lossy(), `{"jsonrpc":"2.0","id":1,"result":` + audio + `}`,
			`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text",` + "\nat /result/content/0"},
		conversion{at(first, "Icon"), `{"src":"a"}`, "at the top level: "},
		unchanged(between(first, modern, "ResourceReference"), `{"type":"ref/resource","uri":"u"}`),
		unchanged(between(first, modern, "ResourceTemplateReference"), `{"type":"ref/resource","uri":"u"}`),
	)
}

func TestUnionsAndErrata(t *testing.T) {
	check(t,
		conversion{at(legacy, "ContentBlock"), `{"type":"video"}`, "at /type: expected"},
		conversion{at(legacy, "PrimitiveSchemaDefinition"), `{"type":"string","enum":5}`, "at /enum: expected"},
		conversion{at(modern, "GetPromptResultResponse"), `{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","messages":7}}`, "at /result/messages: expected"},
		unchanged(at(modern, "GetPromptResultResponse"), `{"jsonrpc":"2.0","id":1,"result":{"resultType":"input_required","requestState":""}}`),
		conversion{between(modern, legacy, "GetPromptResultResponse"), `{"jsonrpc":"2.0","id":1,"result":{"resultType":"input_required","requestState":""}}`, "at /result: expected GetPromptResult"},
		unchanged(at(june, "ElicitResult"), `{"action":"accept","content":{"kg":72.5}}`),
		unchanged(at(modern, "InputResponse"), `{"roots":[]}`),
		conversion{at(modern, "InputResponse"), `{"roots":7}`, "at the top level: expected a valid"},
	)
}

func TestEnvelopes(t *testing.T) {
	const ping, bare = `{"jsonrpc":"2.0","id":"a","method":"ping"}`, `{"method":"ping"}`
	check(t,
		unchanged(at(june, "PingRequest"), bare),
		unchanged(at(june, "ClientRequest"), `{"id":0,"method":"ping","params":{},"trace":1}`),
		unchanged(between(first, legacy, "ServerRequest"), ping),
		unchanged(at(legacy, "Request"), `{"method":"x/y"}`),
		unchanged(at(modern, "ListRootsRequest"), `{"method":"roots/list"}`),
		unchanged(between(legacy, modern, "ListRootsRequest"), `{"jsonrpc":"2.0","id":4,"method":"roots/list"}`),
		conversion{at(legacy, "PingRequest"), bare, "at /jsonrpc: expected this required member"},
		conversion{between(june, legacy, "PingRequest"), bare, "at /id: expected this required member"},
		conversion{between(june, legacy, "InitializedNotification"), `{"method":"notifications/initialized"}`, `{"jsonrpc":"2.0","method":"notifications/initialized"}`},
		conversion{at(june, "JSONRPCRequest"), bare, "at /jsonrpc: expected this required member"},
		conversion{at(june, "JSONRPCNotification"), ping, "at the top level: expected a message of kind notification, found one of kind request"},
		conversion{at(june, "PingRequest"), `{"method":"ping","method":"ping"}`, "at /method: expected"},
	)
}

func TestMethods(t *testing.T) {
	const ping, custom = `{"jsonrpc":"2.0","id":1,"method":"ping"}`, `{"jsonrpc":"2.0","method":"x/y","params":{"a":1.0}}`
	check(t,
		conversion{between(legacy, modern, AnyMessage), ping, `at /method: expected a live method, found "ping", which was removed in 2026-07-28: `},
		conversion{at(legacy, "CallToolRequest"), ping, `at /method: expected a method of CallToolRequest, found "ping"`},
		conversion{at(legacy, "PaginatedRequest"), ping, `at /method: expected a method of PaginatedRequest`},
		conversion{at(june, "ServerRequest"), `{"method":"tools/list"}`, `at /method: expected a method of ServerRequest`},
		conversion{at(first, "ElicitRequest"), `{"method":"elicitation/create"}`, `at /method: expected a live method, found "elicitation/create", which arrives in 2025-06-18`},
		conversion{at(june, AnyMessage), `{"jsonrpc":"2.0","method":"ping"}`, `at /method: expected a method of kind notification`},
		conversion{at(modern, AnyMessage), `{"jsonrpc":"2.0","id":1,"method":"roots/list"}`, `at /method: expected a method of kind request, found "roots/list", which is of kind input-request`},
		conversion{between(june, modern, AnyMessage), `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "at /params/_meta"},
		conversion{between(june, legacy, AnyMessage), custom, custom + "\nat /method: no revision has this method"},
		unchanged(at(june, AnyMessage), `{"jsonrpc":"2.0","id":1,"result":{"b":1,"a":2}}`),
		conversion{at(modern, AnyMessage), `{"jsonrpc":"2.0","id":1,"result":{}}`, "at /result/resultType: expected"},
		conversion{between(june, legacy, "ServerResult"), `{}`, "a result does not say what it answers"},
	)
}

func TestBatches(t *testing.T) {
	const ping, pong = `{"jsonrpc":"2.0","id":1,"method":"ping"}`, `{"jsonrpc":"2.0","id":1,"result":{}}`
	const faulty = `[` + ping + `,{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{"cursor":null}}]`
	check(t,
		unchanged(at(batched, AnyMessage), `[`+pong+`,`+pong+`]`),
		conversion{at(batched, "JSONRPCBatchRequest"), faulty, "at /1/params/cursor: expected"},
		conversion{at(batched, AnyMessage).lenient(), faulty, strings.Replace(faulty, `"cursor":null`, "", 1) + "\nat /1/params/cursor: dropped"},
		conversion{at(batched, AnyMessage), `[` + ping + `,` + pong + `]`, "at /1: expected a message of kind request or notification"},
		conversion{at(batched, AnyMessage), `[]`, "at the top level: expected"},
		conversion{between(batched, june, AnyMessage), `[` + ping + `]`, "at the top level: expected one message, found a batch"},
	)
}

func TestErrorShapes(t *testing.T) {
	frame := func(e string) string { return `{"jsonrpc":"2.0","id":1,"error":` + e + `}` }
	const notFound, renumbered = `{"code":-32002,"message":"m","data":{"uri":"u"}}`, `{"code":-32602,"message":"m","data":{"uri":"u"}}`
	check(t,
		conversion{between(june, modern, "JSONRPCError"), frame(notFound), frame(renumbered) + "\nat /error/code: -32002 became -32602"},
		conversion{between(legacy, modern, "Error"), notFound, renumbered + "\nat /code: -32002 became -32602"},
		unchanged(at(legacy, "JSONRPCResponse"), `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"m"}}`),
		conversion{at(june, "JSONRPCResponse"), frame(notFound), "at the top level: expected a message of kind result"},
		conversion{at(modern, "ParseError"), renumbered, "at /code: expected -32700, found -32602"},
		conversion{at(modern, "UnsupportedProtocolVersionError"), frame(`{"code":-32022,"message":"m"}`), "at /error/data: expected this required member"},
		conversion{at(modern, "UnsupportedProtocolVersionError"), frame(`{"code":-32022,"message":"m","data":{"requested":1}}`), "at /error/data/requested: expected"},
		conversion{between(modern, june, "HeaderMismatchError"), frame(`{"code":-32020,"message":"m"}`), "at /error/code: expected an error that the revision defines"},
	)
}

func TestBadText(t *testing.T) {
	for _, name := range []string{"Root", "PingRequest", AnyMessage, "ParseError"} {
		check(t,
			conversion{at(modern, name), "", "1:1: at the top level: expected"},
			conversion{at(modern, name), "{\r\n\"uri\": ", "2:8: at /uri: expected"},
			conversion{at(modern, name), "{\"uri\":\"\xff\"}", "1:9: at /uri: expected"},
			conversion{at(modern, name), "{} {}", "1:4: "},
			conversion{at(modern, name), strings.Repeat("[", 1e6), "1:513: at /0/0/"},
			conversion{at(modern, name), "7", "at the top level: expected"},
			conversion{at(modern, name), "\xff\xfe{", "1:1: at the top level: expected a JSON value"},
		)
	}
	check(t,
		conversion{at(modern, "Annotations"), "\ufeff{\r\n}\r\n", "{}"},
		conversion{at(modern, "Annotations"), "\xff\xfe{\x00}\x00", "{}"},
	)
}

func TestEveryPublishedDefinitionResolves(t *testing.T) {
	for _, rev := range eras.All() {
		source, err := os.ReadFile(filepath.Join(testenv.SpecDir(t), "schema", string(rev), "schema.json"))
		if err != nil {
			t.Fatal(err)
		}
		var doc struct {
			Old map[string]json.RawMessage `json:"definitions"`
			New map[string]json.RawMessage `json:"$defs"`
		}
		if err := json.Unmarshal(source, &doc); err != nil || len(doc.Old)+len(doc.New) == 0 {
			t.Fatalf("%s has no definitions: %v", rev, err)
		}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(doc.Old)), maps.Keys(doc.New)) {
			if _, err := New(at(rev, name)); err != nil {
				t.Errorf("%s: %v", rev, err)
			}
		}
	}
}

func ExampleConverter_Convert() {
	c, err := New(Options{From: eras.V20250618, To: eras.V20241105, Type: "Prompt", Lenient: true})
	if err != nil {
		log.Fatal(err)
	}
	out, notes, err := c.Convert(strings.NewReader(`{"name": "greet", "title": "Greet", "arguments": null}`))
	fmt.Println(string(out), notes, err)
	// Output: {"name":"greet"} [at /arguments: dropped a null member] <nil>
}

func TestAnUnfinishedResultDoesNotBecomeFinal(t *testing.T) {
	const unfinished, refusal = `{"resultType":"input_required","requestState":"s"}`, `at /resultType: expected "complete"`
	check(t,
		conversion{between(modern, legacy, "Result"), unfinished, refusal},
		conversion{between(modern, first, "Result").lossy(), unfinished, refusal},
		conversion{between(modern, june, "PaginatedResult"), `{"resultType":"task"}`, refusal},
		conversion{between(modern, legacy, "Result"), `{"resultType":"complete"}`, `{}`},
		unchanged(at(modern, "Result"), unfinished),
	)
}
