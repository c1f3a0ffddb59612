package ext_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/apps"
	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func Example() {
	const search = "com.example/search"
	type searchSettings struct {
		MaxHits int `json:"maxHits"`
	}

	var server mcptypes.ServerCapabilities
	if err := ext.Declare(&server, search, &searchSettings{MaxHits: 50}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", server.Extensions[search])

	settings, err := ext.Settings[searchSettings](&server, search)
	fmt.Println(settings.MaxHits, err, ext.Declared(&server, "com.example/other"))
	// Output:
	// {"maxHits":50}
	// 50 <nil> false
}

func TestCheckID(t *testing.T) {
	for _, id := range []string{apps.Extension, "a/b", "a/", "A-1.b2/0_x-y.z"} {
		if err := ext.CheckID(id); err != nil {
			t.Error(err)
		}
	}
	for _, id := range []string{"", "tasks", "/a", "1a/b", "a-/b", "a..b/c", "a./b", "a_b/c", "a/-b", "a/b_", "a/b/c", "a/b c", "é/b", "a/bé", "a/b\n"} {
		var c mcptypes.ClientCapabilities
		_, err := ext.Settings[struct{}](&c, id)
		if ext.CheckID(id) == nil || err == nil || ext.Declare(&c, id, &struct{}{}) == nil || c.Extensions != nil {
			t.Errorf("%q was taken", id)
		}
	}
}

func TestDeclareLeavesCopiesAlone(t *testing.T) {
	before := mcptypes.ClientCapabilities{Extensions: map[string]json.RawMessage{"a/b": []byte(`{"n":1}`)}}
	after := before
	if err := ext.Declare[apps.Settings](&after, apps.Extension, nil); err != nil {
		t.Fatal(err)
	}
	if len(before.Extensions) != 1 || len(after.Extensions) != 2 || string(after.Extensions[apps.Extension]) != "{}" {
		t.Errorf("before %s, after %s", before.Extensions, after.Extensions)
	}
}

func TestBadSettings(t *testing.T) {
	var none *mcptypes.ClientCapabilities
	if settings, err := ext.Settings[apps.Settings](none, apps.Extension); settings != nil || err != nil || ext.Declared(none, apps.Extension) {
		t.Errorf("nil capabilities have %v, %v", settings, err)
	}
	c := &mcptypes.ClientCapabilities{Extensions: map[string]json.RawMessage{apps.Extension: []byte(`{"mimeTypes":null}`)}}
	_, err := ext.Settings[apps.Settings](c, apps.Extension)
	for want, err := range map[string]error{
		"/mimeTypes: expected":        err,
		"expected an object, found 5": ext.Declare(c, "a/b", new(5)),
		"required member":             ext.Declare[auth.RegistrationError](c, "a/b", nil),
		"nil capabilities":            ext.Declare(none, "a/b", &struct{}{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// No legacy schema has the member, but hosts send it in initialize all the same.
func TestLegacyDeclarations(t *testing.T) {
	const declaration = `{"io.modelcontextprotocol/ui":{}}`
	var sent, received mcptypes.ClientCapabilities
	sent.Extra.Set("extensions", []byte(declaration))
	text, err := codec.Marshal(eras.V20251125, &sent)
	if err == nil {
		err = codec.Unmarshal(eras.V20251125, text, &received)
	}
	if err != nil || !ext.Declared(&received, apps.Extension) {
		t.Errorf("%s: %v", text, err)
	}
}
