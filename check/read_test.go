package check_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/tables"
)

func indented(frame, indent string) string {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(frame), "", indent); err != nil {
		panic(err)
	}
	return out.String()
}

func each(frames []string, form func(string) string) (text string) {
	for _, frame := range frames {
		text += form(frame)
	}
	return text
}

func utf16LE(text string) (encoded string) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded += string([]byte{byte(unit), byte(unit >> 8)})
	}
	return encoded
}

// forms returns a conversation as people save it.
func forms(frames []string) map[string]string {
	array := "[" + strings.Join(frames, ",") + "]"
	return map[string]string{
		"lines":        strings.Join(frames, "\n\n"),
		"fenced":       "```json\n" + strings.Join(frames, "\n") + "\n```\n",
		"one line":     strings.Join(frames, ""),
		"pretty":       each(frames, func(f string) string { return indented(f, "  ") + "\n" }),
		"unindented":   each(frames, func(f string) string { return indented(f, "") + "\n" }),
		"array":        array,
		"pretty array": indented(array, "\t"),
		"events": "HTTP/1.1 200 OK\nContent-Type: text/event-stream\n\nevent: endpoint\ndata: /messages\n\n: alive\n\nid: 0\ndata:\n\n" +
			each(frames, func(f string) string { return "event: message\nid: 1\ndata: " + f + "\n\n" }),
		"pretty events": each(frames, func(f string) string { return "data:" + strings.ReplaceAll(indented(f, " "), "\n", "\ndata:") + "\n\n" }),
		"log": "[info] started {port: 1} {\"debug\":true}\n" +
			each(frames, func(f string) string { return `[12:00] {main} {"pid":1} --> ` + f + " { metadata: undefined }\nidle\n" }),
		"pretty log": each(frames, func(f string) string { return "12:00 sent " + indented(f, "  ") + "\n" }),
	}
}

func TestForms(t *testing.T) {
	frames := append(legacy(june), initialized, call(1, "tools/call", `"name":"é }\"\\"`), answer(1, `"content":[{"type":"text","text":424242}]`))
	for form, text := range forms(frames) {
		line := 1 + strings.Count(text[:strings.Index(text, "424242")], "\n")
		want := []check.Finding{{Line: line, Severity: check.SeverityError, Rule: check.RuleInvalid, Pointer: "/result/content/0/text",
			Message: "must be a string, not the number 424242 (in 2025-06-18)"}}
		for saved, r := range map[string]io.Reader{
			"plain":        strings.NewReader(text),
			"byte by byte": iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(text, "\n", "\r\n"))),
			"BOM and CR":   strings.NewReader("\ufeff" + strings.ReplaceAll(text, "\n", "\r")),
			"UTF-16":       strings.NewReader(utf16LE(text)),
		} {
			var got []check.Finding
			n, err := check.Read(r, check.Options{}, func(f check.Finding) { got = append(got, f) })
			if diff := cmp.Diff(want, got); diff != "" || n != len(frames) || err != nil {
				t.Errorf("%s, %s: %d frames, error %v (-want +got):\n%s", form, saved, n, err, diff)
			}
		}
	}
}

func TestACutFrameNeverHidesTheNext(t *testing.T) {
	whole, next := call(1, "tools/call", `"name":"a","arguments":{"b":[{"c":"d"},[]]}`), call(2, "tools/call", "")
	for form, shape := range map[string]func(string) string{
		"lines":  func(f string) string { return f },
		"pretty": func(f string) string { return indented(f, "  ") },
		"log":    func(f string) string { return "12:00 sent " + f },
		"events": func(f string) string { return "data: " + f },
	} {
		text := shape(whole)
		for cut := strings.Index(text, "2.0"); cut < len(text); cut++ {
			found := summary(t, text[:cut]+"\n"+shape(next), check.Options{Revision: june})
			want := "error syntax"
			if form == "log" {
				want, found = "warning truncated", found[:len(found)-1] // the last says that nothing is answered
			}
			if len(found) != 2 || !strings.Contains(found[0], want) || !strings.HasSuffix(found[1], "invalid /params/name") {
				t.Fatalf("%s cut to %q: %q", form, text[:cut], found)
			}
		}
	}
}

func TestWhatIsNoFrame(t *testing.T) {
	ping := call(1, "ping", "")
	for text, want := range map[string][]string{
		"":                        {"1 error syntax"},
		"ready\n" + ping:          {"1 error syntax"},
		"[" + ping + ",\n7":       {"2 error syntax", "1 error syntax"},
		"[" + ping + "]\n" + ping: {"1 error invalid"},
		ping + "\nready" + ping:   {"2 error syntax"},
		ping + "\n[]":             {"2 error invalid"},
	} {
		if got := summary(t, text, check.Options{Revision: june}); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBareValues(t *testing.T) {
	for _, c := range []struct {
		definition, text string
		want             []string
	}{
		{"Tool", "{\"name\":\"a b\",\"inputSchema\":{\"type\":\"object\"}}\n{\n \"name\": \"a\",\n \"inputschema\": {}\n}",
			[]string{"1 warning tool-name /name", "4 warning case /inputschema", "2 error invalid /inputSchema"}},
		{"Role", "\"user\"\n\"robot\"\n7\n[]", []string{"2 error invalid", "3 error invalid", "4 error invalid"}},
		{"CallToolRequest", call(1, "tools/call", ""), []string{"1 error invalid /params/name"}},
	} {
		if got := summary(t, c.text, check.Options{Revision: november, Type: c.definition}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.definition, got, c.want)
		}
	}
}

func TestNoRevision(t *testing.T) {
	_, err := check.Read(strings.NewReader(call(1, "ping", "")), check.Options{}, func(f check.Finding) { t.Error(f) })
	if !errors.Is(err, check.ErrNoRevision) {
		t.Errorf("got %v", err)
	}
}

func TestKnownSenders(t *testing.T) {
	var got []string
	c, err := check.New(check.Options{}, func(f check.Finding) { got = append(got, fmt.Sprint(f.Line, " ", f.Rule)) })
	if err != nil {
		t.Fatal(err)
	}
	// Without its sender, each of these frames would pass.
	for _, frame := range []check.Frame{
		{Sender: tables.Server, Data: []byte(call(1, "tools/list", "")), Revision: june},
		{Sender: tables.Client, Data: []byte(call(2, "ping", ""))},
		{Sender: tables.Client, Data: []byte(answer(2, ""))},
	} {
		if err := c.Add(frame); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"1 method", "3 answer"}; !slices.Equal(got, want) || c.End() != nil {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDamagedInputGivesPlacedFindings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range scenarios() {
		for range testenv.Size(3, 12) {
			text := []byte(strings.Join(s.frames, "\n"))
			for range 1 + random.IntN(3) {
				const damage = "{}[]\",:\\\n\r 0a\xff"
				text[1+random.IntN(len(text)-1)] = damage[random.IntN(len(damage))]
			}
			lines := 1 + bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r"))
			_, err := check.Read(bytes.NewReader(text), check.Options{Revision: june}, func(f check.Finding) {
				if f.Line < 1 || f.Line > lines || f.Message == "" {
					t.Errorf("%v in %q", f, text)
				}
			})
			if err != nil {
				t.Fatalf("%v in %q", err, text)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range scenarios() {
		f.Add(strings.Join(s.frames, "\n"))
	}
	frame := faultySession()[4]
	f.Add(`[{"request":{"method":"POST","url":"u","headers":{"a":["b"]}},"response":{"status":200,"text":` + quote("data: "+frame) + `}},` + quote(frame) + "]")
	f.Add("> POST / HTTP/1.1\n> A: b\n>\n< HTTP/2 200\n<\n" + frame + "\nt=1 l=2 method=ping id=int64:1 result={} " + pythonBytes(frame))
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = check.Read(strings.NewReader(text), check.Options{Revision: june}, func(f check.Finding) {
			if f.Line < 1 || f.Message == "" {
				t.Errorf("%v", f)
			}
		})
	})
}

func TestManualListsTheRules(t *testing.T) {
	want := "| Rule | Error | Warning |\n|---|---|---|\n"
	for _, d := range check.Rules() {
		want += fmt.Sprintf("| `%s` | %s | %s |\n", d.Rule, d.Error, d.Warning)
	}
	manual, err := os.ReadFile("../docs/check.md")
	if err != nil || !strings.Contains(string(manual), "\n\n"+want+"\n") {
		t.Errorf("docs/check.md (%v) must hold this table:\n%s", err, want)
	}
}
