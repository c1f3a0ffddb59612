package check_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func prefixed(prefix string, frames ...string) (lines []string) {
	for _, frame := range frames {
		lines = append(lines, prefix+frame)
	}
	return lines
}

func logScenarios() []scenario {
	offer, agree := legacy(june)[0], legacy(june)[1]
	listTools, noTools := call(1, "tools/list", ""), answer(1, `"tools":[]`)
	logged := func(frames ...string) []string { return prefixed("12:00:00 mcp ", frames...) }
	const twoTools = `"tools":[{"name":"a","description":"Adds...[900 chars truncated]...two."}]`
	return []scenario{
		{"responses before their requests, none unanswered", list{agree, offer, initialized, noTools, listTools, answer(2, `"tools":5`), call(3, "ping", ""), call(2, "tools/list", ""), answer(3, "")},
			list{"6 error invalid /result/tools"}},
		{"a response long before a request", slices.Concat(legacy(june, noTools), slices.Repeat(list{notify("tools/list_changed", "")}, 20), list{listTools}), list{"3 error answer /id"}},
		{"progress logged before its request", logged(legacy(june, notify("progress", `"progressToken":1,"progress":1`), answer(1, `"content":[]`), call(1, "tools/call", callSum+`,"_meta":{"progressToken":1}`))...), nil},
		{"the handshake logged late by the server", logged(offer, initialized, listTools, agree, noTools), nil},
		{"the handshake logged late by the client", logged(offer, agree, call(1, "roots/list", ""), initialized, answer(1, `"roots":[]`)), nil},
		{"a log of unanswered requests", logged(offer, initialized, listTools), list{"1 warning unanswered /id"}},

		{"a cut response is not unanswered", logged(legacy(june, listTools, noTools[:40], call(2, "ping", ""), `{"result":{"a":"b...`)...), list{"4 warning truncated", "6 warning truncated"}},
		{"a cut request's answer is checked", logged(legacy(june, listTools[:50], answer(1, ""))...), list{"3 warning truncated", "4 error invalid /result/tools"}},
		{"a cut that leaves JSON", logged(legacy(june, listTools, answer(1, twoTools))...), list{"4 warning truncated"}},
		{"a tool's own word of a cut", logged(legacy(june, call(1, "tools/call", callSum), answer(1, `"content":[{"type":"text","text":"a...[9 chars truncated]"}]`))...), nil},
		{"a cut initialize without its id", logged(`{"method":"initialize","params":{"protoc`, agree, initialized, listTools, noTools), list{"1 warning truncated"}},
		{"a logger's note in a bare frame", legacy(june, listTools, `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a",...[9 chars truncated]...}]}}`), list{"4 warning truncated"}},
		{"a response without jsonrpc, and JSON like one", logged(legacy(june, listTools, `{"id":1,"result":{"tools":[]}}`, `{"id":1,"error":{"code":5}}`)...), list{"4 error invalid /jsonrpc"}},
		{"sessions that their answers name, none unanswered", slices.Concat(prefixed("session=- ", offer, offer), prefixed("session=a ", agree), prefixed("session=b ", agree, initialized, listTools),
			prefixed("session=a ", initialized, listTools, noTools), prefixed("session=b ", noTools)), nil},
		{"a refusal that curl prints after its meter", list{"> POST /mcp HTTP/1.1", "> Accept: */*", ">", "< HTTP/1.1 406 Not Acceptable", "<", "100  572 0:00:01" + failure("null", -32000)}, list{"1 error http"}},
		{"a frame that the server broke", logged(legacy(june, listTools, answer(1, `"tools":NaN`))...), list{"4 error syntax /result/tools"}},

		{"a host's complaint", logged(offer, `[error] Unexpected token 'S', "Starting" is not valid JSON`, agree, `Failed to parse message: "up\n"`), list{"2 warning syntax"}},
		{"a complaint of a line that starts with a bracket", logged(offer, agree, `[error] Expected ',' or ']' after array element in JSON at position 5`), list{"3 warning syntax"}},
		{"a complaint of an empty line", logged(offer, agree, `[error] Unexpected end of JSON input`), list{"3 warning syntax"}},
		{"a complaint of a whole line", logged(offer, agree, `[error] "undefined" is not valid JSON`), list{"3 warning syntax"}},
		{"a server's own trouble with JSON", logged(offer, agree, `[stderr] Unexpected token '<', "<html>" is not valid JSON`), nil},
		{"other JSON", append(logged(legacy(june)...), `{"id":7,"error":"no such user"}`, `[{"method":"GET","id":1}]`, `12:00:01 {"result":{"ok":true},"took":1}`, `data: {"a":1}`), nil},
		{"lines that speak of whole frames", logged(`level=INFO method=initialize id=0 params={Name:a}`, offer, agree, `level=INFO method=tools/list id=1 error=slow`), nil},
		{"a pretty frame below a heading", list{"[Trace] sent", indented(offer, " "), "[Trace] got", indented(agree, " ")}, nil},
		{"frames that a second layer logs again", slices.Concat(logged(legacy(june, listTools)...), prefixed("handling ", listTools), logged(noTools), prefixed("handled ", noTools)), nil},
		{"every frame logged twice", logged(offer, offer, agree, agree, initialized, initialized, listTools, listTools, noTools, noTools), nil},
		{"a response that was sent twice", logged(legacy(june, listTools, noTools, noTools)...), list{"5 error answer /id"}},
		{"conversations whose ids meet late", list{
			"[a] " + call(1, "tools/list", meta("")), "[b] " + call(2, "tools/list", meta("")), "[a] " + call(2, "tools/list", meta("")),
			"[a] " + answer(1, cached+`,"tools":[]`), "[b] " + answer(2, cached+`,"tools":[]`), "[a] " + answer(2, cached+`,"tools":[]`),
		}, nil},
		{"Python's dicts", logged(`{'jsonrpc': '2.0', 'id': 0, 'method': 'initialize', 'params': {'protocolVersion': '2025-06-18', 'capabilities': {'roots': None}, 'clientInfo': {'name': "it's", 'version': '1', 'title': None}}}`,
			`{'id': 7, 'name': 'other'}`, `{'jsonrpc': '2.0', 'id': 0, 'result': {'protocolVersion': '2025-06-18', 'capabilities': {}, 'serverInfo': {'name': 'a', 'version': True}}}`),
			list{"3 error invalid /result/serverInfo/version"}},
		{"frames below their headings", list{"Sent:", offer, "Received:", agree}, nil},
	}
}

// faultySession has one fault, in its last frame.
func faultySession() []string {
	return append(legacy(june), initialized, call(1, "tools/call", `"name":"é 😀 '}\"\\ a/b"`), answer(1, `"content":[{"type":"text","text":424242}]`))
}

func slogged(newHandler func(*bytes.Buffer) slog.Handler, value func(string) any) func(int, string) string {
	return func(i int, frame string) string {
		var out bytes.Buffer
		slog.New(newHandler(&out)).Info("it's a frame", "bytes", len(frame), "data", value(frame), "worker", i)
		return out.String()
	}
}

func pythonBytes(text string) string {
	literal := "b'"
	for _, c := range []byte(text) {
		switch {
		case c == '\\' || c == '\'':
			literal += `\` + string(c)
		case c < ' ' || c > '~':
			literal += fmt.Sprintf(`\x%02x`, c)
		default:
			literal += string(c)
		}
	}
	return literal + "'"
}

func TestFramesAreFoundInLogs(t *testing.T) {
	asText := func(b *bytes.Buffer) slog.Handler { return slog.NewTextHandler(b, nil) }
	asJSON := func(b *bytes.Buffer) slog.Handler { return slog.NewJSONHandler(b, nil) }
	quoted, raw := func(f string) any { return f + "\n" }, func(f string) any { return json.RawMessage(f) }
	docker := func(line string) string { return `{"log":` + quote(line) + `,"stream":"stdout"}` + "\n" }
	for name, record := range map[string]func(i int, frame string) string{
		"slog text":        slogged(asText, quoted),
		"slog JSON string": slogged(asJSON, quoted),
		"slog JSON value":  slogged(asJSON, raw),
		"zap console": func(_ int, f string) string {
			return "2026-01-02T03:04:05Z\tDEBUG\tsent\t{\"frame\": " + quote(f) + "}\n"
		},
		"deep":            func(_ int, f string) string { return `{"level":30,"a":{"b":[{"c":` + f + "}]}}\n" },
		"deep and pretty": func(_ int, f string) string { return indented(`{"a":[{"error":null,"c":`+f+"}]}", " ") + "\n" },
		"Docker":          func(_ int, f string) string { return docker(f + "\n") },
		"slog in Docker":  func(i int, f string) string { return docker(slogged(asJSON, quoted)(i, f)) },
		"split by Docker": func(_ int, f string) string {
			return strings.ReplaceAll(docker(f[:20])+docker(f[20:30]), "\n", " ") + docker(f[30:]+"\n")
		},
		"Python bytes":  func(_ int, f string) string { return "DEBUG:mcp:can't stop: " + pythonBytes(f+"\n") + "\n" },
		"Python string": func(_ int, f string) string { return "got " + pythonBytes(f)[1:] + "\n" },
		"events in bytes": func(_ int, f string) string {
			return "chunk " + pythonBytes("event: message\r\ndata: "+f+"\r\n\r\n") + "\n"
		},
		"ASCII only": func(_ int, f string) string {
			return `{"m":` + strings.NewReplacer("😀", `\ud83d\ude00`, "/", `\/`).Replace(quote(f)) + "}\n"
		},
		"pretty in string": func(_ int, f string) string { return "body=" + strconv.Quote(indented(f, " ")) + "\n" },
		"quoted as it is":  func(_ int, f string) string { return `level=info msg="got ` + f + `" n=1` + "\n" },
		"escaped, bare":    func(_ int, f string) string { return "data=" + strings.Trim(strconv.Quote(f), `"`) + "\n" },
		"in apostrophes":   func(_ int, f string) string { return "got '" + f + "'\n" },
		"in color":         func(_ int, f string) string { return "\x1b[1m" + strings.ReplaceAll(f, `":`, "\"\x1b[0m:") + "\n" },
		"CSV":              func(_ int, f string) string { return `1,"got ` + strings.ReplaceAll(f, `"`, `""`) + `",x` + "\n" },
		"a list of bytes": func(_ int, f string) string {
			return `{"MESSAGE":` + strings.ReplaceAll(fmt.Sprint([]byte("\x1b[2mgot "+f)), " ", ",") + "}\n"
		},
		"pretty, with prefixes": func(i int, f string) string {
			return "mcp-1  | 10:00:01 got " + strings.ReplaceAll(indented(f, " "), "\n", "\nmcp-1  | 10:00:02 ") + "\n"
		},
		"in an inspection": func(_ int, f string) string { return "Received {\n  size: 1,\n  data: " + f + "\n}\n" },
	} {
		text := `{"level":"info","msg":"starting"}` + "\n"
		for i, frame := range faultySession() {
			text += record(i, frame)
		}
		var got []string
		n, err := check.Read(strings.NewReader(text), check.Options{}, func(f check.Finding) { got = append(got, fmt.Sprint(f.Line, f.Pointer)) })
		fault := max(strings.Index(text, "424242"), strings.Index(text, "52,50,52,50,52,50"))
		want := fmt.Sprint(1+strings.Count(text[:fault], "\n"), "/result/content/0/text")
		if n != 5 || err != nil || !slices.Equal(got, list{want}) {
			t.Errorf("%s: got %q in %d frames, %v; want %s in\n%s", name, got, n, err, want, text)
		}
	}
}

func TestQuotedFramesKeepTheirText(t *testing.T) {
	const method = `é 😀 '"\ a/b`
	frame := `{"jsonrpc":"2.0","id":1,"method":` + quote(method) + "}"
	for _, literal := range []string{quote(frame), strconv.QuoteToASCII(frame), pythonBytes(frame), strings.ReplaceAll(quote(frame), "😀", `\ud83d\ude00`)} {
		var got []string
		_, err := check.Read(strings.NewReader("sent "+literal), check.Options{Revision: june}, func(f check.Finding) { got = append(got, f.Message) })
		if err != nil || len(got) == 0 || !strings.HasPrefix(got[0], strconv.Quote(method)) {
			t.Errorf("%s: got %q, %v", literal, got, err)
		}
	}
}

func TestConversationsAreToldApart(t *testing.T) {
	modern := list{call(1, "tools/list", meta("")), answer(1, cached+","+sumTool), call(2, "tools/call", callSum+","+meta("")), answer(2, complete+`,"content":[],"isError":true`), notify("cancelled", `"requestId":2`)}
	sound := append(legacy(november), initialized, call(1, "tools/list", ""), answer(1, sumTool))
	for name, line := range map[string]func(n int, who, frame string) string{
		"a name":     func(n int, who, f string) string { return fmt.Sprintf("2026-01-02T03:04:%02dZ [%s] %s", n/3, who, f) },
		"compose":    func(_ int, who, f string) string { return who + "-1  | " + f },
		"an address": func(_ int, who, f string) string { return fmt.Sprintf("10.0.0.1:500%d %s", len(who), f) },
		"words that change": func(n int, who, f string) string {
			return fmt.Sprintf("thread-%d %s %s seq=%d: %s", n%3, who, map[bool]string{true: "sent a call", false: "got"}[strings.Contains(f, "method")], n, f)
		},
		"a field after it": func(n int, who, f string) string { return fmt.Sprintf("n=%d frame=%q server=%s", n, f, who) },
		"a record": func(n int, who, f string) string {
			return fmt.Sprintf(`{"ts":1767323045.%d,"span":{"peer":%q},"frame":%s}`, n, who, f)
		},
		"a session": func(_ int, who, f string) string { return fmt.Sprintf(`{"sessionId":%q,"frame":%s}`, who, f) },
	} {
		for _, others := range []list{sound, modern} {
			var lines list
			for i, frame := range faultySession() {
				lines = append(lines, line(2*i, "pantry", frame), line(2*i+1, "shed", others[i]))
			}
			if others[0] == modern[0] { // which opens with no handshake, so its id must show it
				lines = nil
				for i, frame := range modern {
					lines = append(lines, line(2*i, "pantry", strings.Replace(frame, `,"isError":true`, "", 1)), line(2*i+1, "shed", frame))
				}
			}
			want := list{"9 error invalid /result/content/0/text"}
			if others[0] == modern[0] {
				want = list{"7 error output-schema /result/structuredContent"}
			}
			if got := summary(t, strings.Join(lines, "\n"), check.Options{}); !slices.Equal(got, want) {
				t.Errorf("%s: got %q in\n%s", name, got, strings.Join(lines, "\n"))
			}
		}
	}
}

func TestWordsThatChangeSplitNothing(t *testing.T) {
	var lines list
	for i, frame := range legacy(june, call(1, "tools/list", ""), answer(1, sumTool), call(2, "tools/call", callSum), answer(2, `"content":[]`), call(1, "tools/list", "")) {
		lines = append(lines, fmt.Sprintf("[worker-%d] trace=%x %s", i/2, i/2, frame))
	}
	got := summary(t, strings.Join(lines, "\n"), check.Options{})
	if len(got) == 0 || got[0] != "6 error output-schema /result/structuredContent" {
		t.Errorf("got %q", got)
	}
}

func TestAFileWithoutFramesSaysWhatItIs(t *testing.T) {
	for text, want := range map[string]string{
		"12:00 started\n12:01 from client: method=\"initialize\" id=0 params { a: 1 }": "mcpwire tap",
		`[{"debug":"Starting"},{"error":"closed"}]`:                                    "mcpwire tap",
		`{"mcpServers":{"a":{"command":"a"}}}`:                                         "probe -config",
		"{\n // mine\n \"servers\": {\n  \"a\": {\"url\": \"x\"},\n }\n}":              "probe -config",
	} {
		var got []string
		_, err := check.Read(strings.NewReader(text), check.Options{}, func(f check.Finding) { got = append(got, f.Message) })
		if err != nil || len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
