package contractfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

func Example() {
	text, _ := Format(map[Kind][][]byte{Prompt: {[]byte(`{"name":"greet","title":null}`)}})
	f, _ := Read("contract.json", text)
	for _, prompt := range f.Entries(Prompt) {
		fmt.Printf("%s: %s\n", prompt.At(), prompt.Source())
	}
	// Output: contract.json:3:5: /prompts/0: {"name":"greet"}
}

func TestEveryFormGivesTheSameTools(t *testing.T) {
	const tool = `{"name":"é","inputSchema":{"type":"object","maximum":1.50}}`
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune("[" + tool + "]")) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for text, want := range map[string]string{
		"[" + tool + "]":           "f:1:2: /0",
		"\ufeff[\r\n" + tool + "]": "f:2:1: /0",
		string(wide):               "f:1:2: /0",
		`{"tools":[` + tool + `],"prompts":null,"nextCursor":null}`: "f:1:11: /tools/0",
		`{"result":{"tools":[` + tool + `]},"error":null}`:          "f:1:21: /result/tools/0",
	} {
		f, err := Read("f", []byte(text))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := f.Entries(Tool); len(got) != 1 || string(got[0].Source()) != tool || got[0].At().String() != want || len(f.Lists) != 1 || f.NextCursor.Exists() {
			t.Errorf("%s: got %s at %s, want it at %s", text, got[0].Source(), got[0].At(), want)
		}
	}
}

func TestNullsAreAbsentOnlyOutsideSchemasAndMeta(t *testing.T) {
	f, err := Read("f", []byte(`{"nextCursor":"2","tools":[{"title":null,"annotations":{"title":null,"readOnlyHint":true},"icons":[{"theme":null},null],
"inputSchema":{"default":null},"_meta":{"a":null},"execution":null}],"prompts":[{"arguments":[{"name":"a","required":null}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%s %s %s %s", f.Lists[Tool].Source(), f.Lists[Prompt].Source(), f.Entries(Tool)[0].At("_meta", "a"), f.NextCursor.At())
	want := `[{"annotations":{"readOnlyHint":true},"icons":[{},null],"inputSchema":{"default":null},"_meta":{"a":null}}] ` +
		`[{"arguments":[{"name":"a"}]}] f:2:41: /tools/0/_meta/a f:1:2: /nextCursor`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAllFaultsAreReported(t *testing.T) {
	for text, want := range map[string][]string{
		`{}`:                         nil,
		`7`:                          {"f:1:1: want an array of tools"},
		`{"name":"a"}`:               {"f:1:1: want an array of tools"},
		`{"mcpServers":{}}`:          {"a host's configuration"},
		`{"error":{"message":"no"}}`: {`f:1:2: /error: want a list of tools, found the error response "no"`},
		`{"tools":{},"prompts":7,"resource_templates":[]}`: {`spells this member "resourceTemplates"`, "/tools: want an array of tools, found an object", "/prompts: want"},
		`{"tools":[7,{},{"name":"a"},{"name":"a"}],"resources":[{"name":"a"}]}`: {
			"/tools/0: not a valid tool: want an object", "/tools/1/name: not a valid tool: want a string, found nothing",
			`/tools/3/name: a second tool named "a"; the first is on line 1`, "/resources/0/uri: not a valid resource"},
	} {
		f, err := Read("f", []byte(text))
		if err == nil {
			err = errors.Join(append(f.CheckKeys(Tool), f.CheckKeys(Resource)...)...)
		}
		var got []string
		if err != nil {
			got = strings.Split(err.Error(), "\n")
		}
		if len(got) != len(want) {
			t.Fatalf("%s: got %q, want %q", text, got, want)
		}
		for i := range got {
			if !strings.Contains(got[i], want[i]) {
				t.Errorf("%s: got %q, want %q", text, got[i], want[i])
			}
		}
	}
}
