package load

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/english"
)

// formatVersion is the version of the facts and errata formats.
const formatVersion = "1"

// decodeFile reads one of our own file formats into the struct v. Unlike
// encoding/json it matches keys by exact case, refuses unknown ones, and says
// where a fault is.
func decodeFile[T any](root *node, v *T) error {
	if err := root.want(kindObject); err != nil {
		return err
	}
	// First, since a later version's keys are not misspellings.
	if version := root.find("version"); version == nil || string(version.json()) != formatVersion {
		return root.at("version").Errorf("want %s, the only version of this format that this mcpwire reads", formatVersion)
	}
	if err := checkDecodable(root, reflect.TypeFor[T]()); err != nil {
		return err
	}
	return json.Unmarshal(root.json(), v)
}

// checkDecodable checks that n can be decoded into a t with nothing left over.
func checkDecodable(n *node, t reflect.Type) error {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return checkLeaf(n, t)
	}
	switch t.Kind() {
	case reflect.Pointer:
		if n.kind == kindNull {
			return nil
		}
		return checkDecodable(n, t.Elem())
	case reflect.Struct:
		return checkFieldsOf(n, t)
	case reflect.Map:
		return checkElements(n, kindObject, t.Elem())
	case reflect.Slice:
		return checkElements(n, kindArray, t.Elem())
	}
	if n.kind == kindNull {
		return n.pos.Errorf("want %s, found null", t.Kind())
	}
	return checkLeaf(n, t)
}

func checkLeaf(n *node, t reflect.Type) error {
	err := json.Unmarshal(n.json(), reflect.New(t).Interface())
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return n.pos.Errorf("want %s, found %s", mismatch.Type.Kind(), mismatch.Value)
	}
	if err != nil {
		return n.pos.Errorf("%w", err)
	}
	return nil
}

func checkElements(n *node, k kind, elem reflect.Type) error {
	if err := n.want(k); err != nil {
		return err
	}
	for _, c := range n.children {
		if err := checkDecodable(c, elem); err != nil {
			return err
		}
	}
	return nil
}

func checkFieldsOf(n *node, t reflect.Type) error {
	if err := n.want(kindObject); err != nil {
		return err
	}
	fields := map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			fields[key] = f.Type
		}
	}
	for _, c := range n.children {
		field, ok := fields[c.name]
		if !ok {
			return c.pos.Errorf("unknown key %q%s", c.name, english.DidYouMean(c.name, slices.Collect(maps.Keys(fields))))
		}
		if err := checkDecodable(c, field); err != nil {
			return err
		}
	}
	return nil
}
