// Package ext negotiates extensions of the Model Context Protocol.
//
// Each side lists the extensions that it supports in its capabilities, by
// identifier, each with an object of settings. [Declare], [Declared] and
// [Settings] work alike on a client's capabilities and a server's.
//
// Settings of a generated type are checked against its schema. Any other type
// goes through encoding/json, so a plain struct or json.RawMessage serves too.
//
// The official extensions are in the packages below this one.
package ext

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/protocol/extid"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// Capabilities are a client's or a server's.
type Capabilities interface {
	*mcptypes.ClientCapabilities | *mcptypes.ServerCapabilities
	GetExtensions() map[string]json.RawMessage
}

// CheckID refuses an identifier that breaks the protocol's grammar: labels with
// dots between, a slash, and a name, as in "com.example/search".
func CheckID(id string) error {
	if err := extid.Check(id); err != nil {
		return fmt.Errorf("ext: %.200q is no extension identifier: %w", id, err)
	}
	return nil
}

// Declared reports whether c, which may be nil, lists the extension.
func Declared[C Capabilities](c C, id string) bool {
	_, ok := c.GetExtensions()[id]
	return ok
}

// Settings returns the extension's settings in c, or nil if it is not declared.
func Settings[S any, C Capabilities](c C, id string) (*S, error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	text, ok := c.GetExtensions()[id]
	if !ok {
		return nil, nil
	}
	settings := new(S)
	if err := unmarshal(text, settings); err != nil {
		return nil, fmt.Errorf("ext: the settings of %s: %w", id, err)
	}
	return settings, nil
}

// Declare lists the extension in c, in place of any earlier settings. Nil
// settings are the empty object. A copy of c that was made before is unchanged.
func Declare[S any, C Capabilities](c C, id string, settings *S) error {
	if err := CheckID(id); err != nil {
		return err
	}
	if c == nil {
		return fmt.Errorf("ext: %s cannot be declared in nil capabilities", id)
	}
	text, err := marshal(settings)
	if err != nil {
		return fmt.Errorf("ext: the settings of %s: %w", id, err)
	}
	extensions := map[string]json.RawMessage{}
	maps.Copy(extensions, c.GetExtensions())
	extensions[id] = text
	switch c := any(c).(type) {
	case *mcptypes.ClientCapabilities:
		c.Extensions = extensions
	case *mcptypes.ServerCapabilities:
		c.Extensions = extensions
	}
	return nil
}

func unmarshal[S any](text []byte, settings *S) error {
	if v, ok := any(settings).(codec.Value); ok {
		return codec.Unmarshal(v.WireType().Newest(), text, v)
	}
	return json.Unmarshal(text, settings)
}

func marshal[S any](settings *S) (text []byte, err error) {
	if settings == nil {
		text = []byte("{}")
		return text, unmarshal(text, new(S)) // some settings may be required
	}
	if v, ok := any(settings).(codec.Value); ok {
		text, err = codec.Marshal(v.WireType().Newest(), v)
	} else {
		text, err = json.Marshal(settings)
	}
	if err == nil && text[0] != '{' {
		err = fmt.Errorf("expected an object, found %.40s", text)
	}
	return text, err
}
