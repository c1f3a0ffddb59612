package check

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/schema"
)

// A memberObserver collects the members that a decoder's revision does not define.
type memberObserver struct {
	observe []codec.Option
	unknown []genrt.UndefinedMember
}

func (w *memberObserver) option() codec.Option {
	observe := func(s genrt.UndefinedMember) { w.unknown = append(w.unknown, s) }
	return func(o *genrt.Options) { o.Observe = observe }
}

// A decoder decodes one type at one revision.
type decoder func(text []byte, opts ...codec.Option) (codec.Value, error)

// decode decodes the part of a message at a pointer, and warns of what is legal
// in it but suspect. The value is nil if there is an error.
func (c *Conversation) decode(m *message, at string, text []byte, decode decoder) (codec.Value, error) {
	c.unknown = c.unknown[:0]
	value, err := decode(text, c.observe...)
	if err != nil {
		value = nil
	}
	if len(c.unknown) > 0 {
		c.warnForeign(m, at, text)
		c.warnCase(at, text, decode)
	}
	c.warnBase64(at, text, value)
	return value, err
}

// warnForeign gives one warning for all the members of other revisions that the
// sender has not been seen to send.
func (c *Conversation) warnForeign(m *message, at string, text []byte) {
	var names []string
	var pointer string
	scope := string(m.rev) + string(m.sender)
	for _, s := range c.unknown {
		if s.Foreign && c.isNew(RuleOtherRevision, scope, s.Name) {
			if names = append(names, s.Name); pointer == "" {
				pointer = at + s.Pointer(text)
			}
		}
	}
	if names != nil {
		c.warnf(RuleOtherRevision, pointer, "%s lacks %s: send each only at a revision that has it (reported once)", m.rev, strings.Join(names, ", "))
	}
}

// warnCase warns of the unknown members that would be known if spelled otherwise.
func (c *Conversation) warnCase(at string, text []byte, decode decoder) {
	var buffer [64]byte
	for _, s := range c.unknown {
		if s.Foreign {
			continue
		}
		for _, known := range spellings()[string(fold(buffer[:0], s.Name))] {
			if known != s.Name && c.isNew(RuleCase, at+known, s.Name) && isMemberAs(known, s, text, decode) {
				c.warnf(RuleCase, at+s.Pointer(text), "%s differs from %q only by case, so a peer ignores it: rename it (reported once)", peertext.Quote(s.Name), known)
			}
		}
	}
}

// isMemberAs reports whether the object that holds s defines another name. Only
// the generated decoder knows the object's type, so it is shown the name in s's place.
func isMemberAs(name string, s genrt.UndefinedMember, text []byte, decode decoder) bool {
	start := bytes.LastIndex(text[:s.Offset], []byte(`"`+s.Name+`"`))
	if start < 0 {
		return false // it is written with escapes
	}
	respelled := slices.Concat(text[:start+1], []byte(name), text[start+1+len(s.Name):])
	var w memberObserver
	_, _ = decode(respelled, w.option()) // the value need not suit the name
	offset := s.Offset + len(name) - len(s.Name)
	return !slices.ContainsFunc(w.unknown, func(other genrt.UndefinedMember) bool { return other.Offset == offset && !other.Foreign })
}

// fold appends a name without what camel, snake and kebab case disagree on.
func fold(dst []byte, name string) []byte {
	for _, c := range []byte(name) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c != '_' && c != '-' {
			dst = append(dst, c)
		}
	}
	return dst
}

// spellings holds the member names of all the schemas, by their folded form.
var spellings = sync.OnceValue(func() map[string][]string {
	byFold := map[string][]string{}
	for _, rev := range eras.All() {
		// The schemas are embedded, and tested to be there and to be JSON.
		text, _ := fs.ReadFile(schema.FS(), string(rev)+".json")
		collectNames(text, byFold)
	}
	return byFold
})

func collectNames(node []byte, byFold map[string][]string) {
	for _, item := range rawjson.Items(node) {
		collectNames(item, byFold)
	}
	for keyword, value := range rawjson.Members(node) {
		collectNames(value, byFold)
		if string(keyword) != "properties" {
			continue
		}
		for text := range rawjson.Members(value) {
			name := string(text)
			if key := string(fold(nil, name)); !slices.Contains(byFold[key], name) {
				byFold[key] = append(byFold[key], name)
			}
		}
	}
}
