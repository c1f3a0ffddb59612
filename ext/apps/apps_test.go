package apps_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/apps"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func Example() {
	// The server gives a tool a view, and hides the tool from the model.
	view := &apps.ToolMeta{ResourceURI: new("ui://weather/map"), Visibility: []apps.Visibility{apps.VisibilityApp}}
	meta, err := view.Meta(nil)
	if err != nil {
		log.Fatal(err)
	}
	tool := mcptypes.Tool{Name: "pan", Meta: meta}

	// The host reads it.
	ui, err := apps.ToolMetaOf(tool.Meta)
	fmt.Println(ui.GetResourceURI(), ui.VisibleTo(apps.VisibilityModel), err)
	// Output: ui://weather/map false <nil>
}

func ExampleSupported() {
	var host mcptypes.ClientCapabilities
	fmt.Println(apps.Supported(&host))
	if err := ext.Declare(&host, apps.Extension, &apps.Settings{MIMETypes: []string{apps.MIMEType}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(apps.Supported(&host))
	// Output:
	// false
	// true
}

// reads checks the JSON of what read finds in each _meta, or a part of its error.
func reads[T any](t *testing.T, read func(*mcptypes.MetaObject) (*T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var meta *mcptypes.MetaObject
		if err := json.Unmarshal([]byte(text), &meta); err != nil {
			t.Fatal(err)
		}
		v, err := read(meta)
		if got, _ := json.Marshal(v); err == nil && string(got) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestToolMetaOf(t *testing.T) {
	reads(t, apps.ToolMetaOf, map[string]string{
		`null`:                                   `null`,
		`{"other":1}`:                            `null`,
		`{"ui":{"later":1}}`:                     `{"later":1}`,
		`{"ui/resourceUri":"ui://old"}`:          `{"resourceUri":"ui://old"}`,
		`{"ui/resourceUri":5}`:                   `ui/resourceUri in _meta must be a string`,
		`{"ui":5}`:                               `at /ui: expected an object`,
		`{"ui":{"visibility":["app","nobody"]}}`: `at /ui/visibility/1: expected`,
		`{"ui":{"entrypoints":5}}`:               `at /ui/entrypoints: expected`,

		`{"ui/resourceUri":"ui://old","ui":{"resourceUri":"ui://new"}}`:    `{"resourceUri":"ui://new"}`,
		`{"ui": { "entrypoints" : [ 5, {"type":"global"} , {} ] , "x":1}}`: `{"entrypoints":[{"type":"global"}],"x":1}`,
	})
}

func TestResourceMetaOf(t *testing.T) {
	reads(t, apps.ResourceMetaOf, map[string]string{
		`{"ui":{"availableDisplayModes":["hologram","pip"]}}`:        `{"availableDisplayModes":["pip"]}`,
		`{"ui":{"preferredDisplayMode":"hologram","domain":"d"}}`:    `{"domain":"d"}`,
		`{"ui":{"domain":"d","preferredDisplayMode":"pip"}}`:         `{"domain":"d","preferredDisplayMode":"pip"}`,
		`{"ui":{"permissions":{"camera":{}},"prefersBorder":false}}`: `{"permissions":{"camera":{}},"prefersBorder":false}`,
		`{"ui":{"csp":{"connectDomains":"*"}}}`:                      `at /ui/csp/connectDomains: expected`,
	})
}

func TestMetaKeepsItsBase(t *testing.T) {
	var base mcptypes.MetaObject
	base.Extra.Set("a/b", []byte("1"))
	meta, err := (&apps.ResourceMeta{Domain: new("d")}).Meta(&base)
	if got, _ := json.Marshal(meta); err != nil || string(got) != `{"a/b":1,"ui":{"domain":"d"}}` || base.Extra.Len() != 1 {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := (&apps.ToolMeta{Visibility: []apps.Visibility{"nobody"}}).Meta(nil); err == nil {
		t.Error("an unknown caller was written")
	}
}

func TestVisibleTo(t *testing.T) {
	var unsaid *apps.ToolMeta
	if nobody := (&apps.ToolMeta{Visibility: []apps.Visibility{}}); !unsaid.VisibleTo(apps.VisibilityModel) || nobody.VisibleTo(apps.VisibilityApp) {
		t.Error("no list means everyone, and an empty one nobody")
	}
}
