package dispatch

import (
	"slices"

	"github.com/mcpwire/mcpwire/codec/genrt"
)

// Member names that the router reads or writes as text.
const (
	keyMeta               = "_meta"
	keyProtocolVersion    = "io.modelcontextprotocol/protocolVersion"
	keyClientCapabilities = "io.modelcontextprotocol/clientCapabilities"
	keyServerInfo         = "io.modelcontextprotocol/serverInfo"
	keyRequestState       = "requestState"
	keyInputResponses     = "inputResponses"
	keyResultType         = "resultType"
	keyTTL                = "ttlMs"
	keyCacheScope         = "cacheScope"
)

// An object is a JSON object taken apart, for changing a member while the
// others keep their order and their text.
type object []member

type member struct {
	name  string
	value []byte
}

// scan runs read over text whose size and depth have been limited elsewhere.
func scan(text []byte, read func(*genrt.Decoder)) error {
	return genrt.Decode("", text, genrt.Options{MaxBytes: len(text), MaxDepth: len(text)}, read)
}

// objectOf returns no members for text that is not an object.
func objectOf(text []byte) (members object, ok bool) {
	if len(text) == 0 {
		return nil, false
	}
	err := scan(text, func(d *genrt.Decoder) {
		for o := d.Object(); d.Next(&o); {
			name := string(o.Key)
			members = append(members, member{name, d.Skip()})
		}
	})
	if err != nil {
		return nil, false
	}
	return members, true
}

func (o object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

func (o object) text() []byte {
	text := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(genrt.AppendText(text, m.name), ':'), m.value...)
	}
	return append(text, '}')
}

// memberAt returns the text at a path of member names, or nil.
func memberAt(text []byte, path ...string) []byte {
	for _, name := range path {
		o, _ := objectOf(text)
		i := o.index(name)
		if i < 0 {
			return nil
		}
		text = o[i].value
	}
	return text
}

// withMember returns text with the value at a path, or without the member
// there if the value is nil. Text that is there but is no object stays as it
// is, for the encoder to refuse.
func withMember(text, value []byte, path ...string) []byte {
	if len(path) == 0 {
		return value
	}
	o, ok := objectOf(text)
	i := o.index(path[0])
	switch {
	case !ok && text != nil, i < 0 && value == nil:
		return text
	case i < 0:
		i, o = len(o), append(o, member{name: path[0]})
	}
	if o[i].value = withMember(o[i].value, value, path[1:]...); o[i].value == nil {
		o = slices.Delete(o, i, i+1)
	}
	return o.text()
}

// withDefault is withMember for a member that is not there yet.
func withDefault(text, value []byte, path ...string) []byte {
	if memberAt(text, path...) != nil {
		return text
	}
	return withMember(text, value, path...)
}
