package apps

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/mcptypes"
)

const (
	// revision is fixed, for a view's _meta is the same in all and must not change with a new one.
	revision = eras.V20260728

	key = "ui"
	// flatKey is the deprecated place of a tool's resourceUri.
	flatKey = "ui/resourceUri"
)

// A value is a pointer to a generated T.
type value[T any] interface {
	*T
	codec.Value
}

// ToolMetaOf returns what a tool's _meta says of its view, or nil if nothing.
// It also reads the deprecated key ui/resourceUri. As the extension asks of
// hosts, it skips an entry point that is malformed.
func ToolMetaOf(meta *mcptypes.MetaObject) (*ToolMeta, error) {
	tool, err := decode[ToolMeta](onlyValid[Entrypoint](member(meta, key), "entrypoints"))
	flat := member(meta, flatKey)
	if err != nil || flat == nil || tool != nil && tool.ResourceURI != nil {
		return tool, err
	}
	if tool == nil {
		tool = new(ToolMeta)
	}
	if err := json.Unmarshal(flat, &tool.ResourceURI); err != nil {
		return nil, fmt.Errorf("apps: %s in _meta must be a string", flatKey)
	}
	return tool, nil
}

// ResourceMetaOf returns what the _meta of a resource, or of its contents, says
// of a view, or nil if nothing. As the extension asks of hosts, it skips a
// display mode that it does not know.
func ResourceMetaOf(meta *mcptypes.MetaObject) (*ResourceMeta, error) {
	text := onlyValid[DisplayMode](member(meta, key), "availableDisplayModes")
	const preferred = "preferredDisplayMode"
	if _, err := decode[DisplayMode](rawjson.Find(text, preferred)); err != nil {
		text = without(text, preferred)
	}
	return decode[ResourceMeta](text)
}

// Meta returns a tool's _meta: a copy of base, which may be nil, with v under ui.
func (v *ToolMeta) Meta(base *mcptypes.MetaObject) (*mcptypes.MetaObject, error) {
	return with(base, v)
}

// Meta returns the _meta of a resource or its contents: a copy of base, which
// may be nil, with v under ui.
func (v *ResourceMeta) Meta(base *mcptypes.MetaObject) (*mcptypes.MetaObject, error) {
	return with(base, v)
}

func with(base *mcptypes.MetaObject, v codec.Value) (*mcptypes.MetaObject, error) {
	text, err := codec.Marshal(revision, v)
	if err != nil {
		return nil, underMeta(err)
	}
	meta := new(mcptypes.MetaObject)
	if base != nil {
		*meta = *base
	}
	meta.Extra.Set(key, text)
	return meta, nil
}

func member(meta *mcptypes.MetaObject, name string) []byte {
	if meta == nil {
		return nil
	}
	return meta.Extra.Get(name)
}

func decode[T any, P value[T]](text []byte) (*T, error) {
	if text == nil {
		return nil, nil
	}
	v := new(T)
	if err := codec.Unmarshal(revision, text, P(v)); err != nil {
		return nil, underMeta(err)
	}
	return v, nil
}

// underMeta makes an error's pointer start at _meta.
func underMeta(err error) error {
	if fault, ok := errors.AsType[*codec.Error](err); ok {
		fault.Pointer, fault.Revision = "/"+key+fault.Pointer, ""
	}
	return fmt.Errorf("apps: in _meta: %w", err)
}

// onlyValid returns an object without those items of one of its lists that are no T.
func onlyValid[T any, P value[T]](object []byte, name string) []byte {
	list := rawjson.Find(object, name)
	if !bytes.HasPrefix(list, []byte("[")) {
		return object
	}
	var kept [][]byte
	for _, item := range rawjson.Items(list) {
		if _, err := decode[T, P](item); err == nil {
			kept = append(kept, item)
		}
	}
	start := rawjson.Offset(object, jsonptr.Step(name)) + len("[")
	return slices.Concat(object[:start], bytes.Join(kept, []byte(",")), object[start+len(list)-len("[]"):])
}

// without returns an object less one member. It leaves faulty text for the decoder to refuse.
func without(object []byte, name string) []byte {
	var members mcptypes.MetaObject // it has no member of its own, so it holds any object
	if members.UnmarshalJSON(object) != nil {
		return object
	}
	members.Extra.Delete(name)
	text, _ := members.MarshalJSON() // it was just read
	return text
}
