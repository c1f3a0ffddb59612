package resourceset

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/internal/sets/structs"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// Output is what a resource may be given as: text, binary data, or the whole result.
type Output interface {
	string | []byte | *mcptypes.ReadResourceResult
}

// Func returns a template with f as its handler. If uri has no variable it returns a
// fixed resource instead, and Vars is struct{}.
func Func[Vars any, Out Output](uri, name, description string, f func(ctx context.Context, c *dispatch.Call, vars Vars) (Out, error)) Entry {
	h := func(ctx context.Context, c *dispatch.Call, vars Vars) (*mcptypes.ReadResourceResult, error) {
		out, err := f(ctx, c, vars)
		return resultOf(out), err
	}
	var e Entry
	if strings.ContainsAny(uri, "{}") {
		e = DefineTemplate[Vars](sourceOf("uriTemplate", uri, name, description)).Handle(h)
	} else if _, err := structs.NewBinder(reflect.TypeFor[Vars](), "variable", nil); err != nil {
		e.entry = sets.Faulty[served](fmt.Errorf("resourceset: the resource %q: %w", uri, err))
	} else {
		e = Define(sourceOf("uri", uri, name, description)).Handle(func(ctx context.Context, c *dispatch.Call) (*mcptypes.ReadResourceResult, error) {
			var none Vars
			return h(ctx, c, none)
		})
	}
	if f == nil {
		return Entry{entry: e.entry.Fail("a nil handler")}
	}
	return e
}

// Fixed returns a resource whose contents never change.
func Fixed[Out Output](uri, name, description string, contents Out) Entry {
	result := resultOf(contents)
	return Define(sourceOf("uri", uri, name, description)).Handle(func(context.Context, *dispatch.Call) (*mcptypes.ReadResourceResult, error) {
		return result, nil
	})
}

// sourceOf returns the JSON of a definition, with the URI under the given member.
func sourceOf(member, uri, name, description string) string {
	members := map[string]string{member: uri, "name": name}
	if description != "" {
		members["description"] = description
	}
	source, _ := json.Marshal(members) // strings always encode
	return string(source)
}

func resultOf[Out Output](out Out) *mcptypes.ReadResourceResult {
	switch out := any(out).(type) {
	case string:
		return Text(out)
	case []byte:
		return Blob(out)
	default:
		return out.(*mcptypes.ReadResourceResult)
	}
}

// Text returns a result of one text. A [Set] fills in its URI and media type.
func Text(text string) *mcptypes.ReadResourceResult {
	return &mcptypes.ReadResourceResult{Contents: []mcptypes.ResourceContents{&mcptypes.TextResourceContents{Text: text}}}
}

// Blob is like [Text] for binary data.
func Blob(data []byte) *mcptypes.ReadResourceResult {
	return &mcptypes.ReadResourceResult{Contents: []mcptypes.ResourceContents{&mcptypes.BlobResourceContents{Blob: codec.EncodeBase64(data)}}}
}
