package headers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// A Binding ties one argument of a tool to the header that mirrors it.
type Binding struct {
	Header string   // the whole name, such as "Mcp-Param-Region"
	Path   []string // the member names that lead from the arguments to the value
}

// Bindings are the mirrored arguments of one tool, made by [Compile]. They
// never change and are safe for concurrent use. Nil Bindings mirror nothing.
type Bindings struct {
	list  []Binding
	names map[string]bool // of their headers
	root  step
}

// A step is a node in the tree of the bindings' paths, which lets one pass over
// the arguments find them all.
type step struct {
	next  map[string]*step
	bound bool // whether a binding's path ends here
	index int  // of that binding, or else of one further down
}

func newBindings(list []Binding) *Bindings {
	if len(list) == 0 {
		return nil
	}
	b := &Bindings{list: list, names: map[string]bool{}}
	for i, binding := range list {
		b.names[binding.Header] = true
		at := &b.root
		for _, name := range binding.Path {
			if at.next == nil {
				at.next = map[string]*step{}
			}
			if at.next[name] == nil {
				at.next[name] = &step{index: i}
			}
			at = at.next[name]
		}
		at.bound, at.index = true, i
	}
	return b
}

// All yields each binding, in a fixed order.
func (b *Bindings) All() iter.Seq[Binding] {
	return func(yield func(Binding) bool) {
		if b == nil {
			return
		}
		for _, binding := range b.list {
			if !yield(Binding{Header: binding.Header, Path: slices.Clone(binding.Path)}) {
				return
			}
		}
	}
}

// Set writes the Mcp-Param-* headers for a call with the given arguments, and
// removes those whose argument is null or absent. An argument that no header
// can carry is a [*MismatchError], and h is then unchanged.
func (b *Bindings) Set(h map[string][]string, arguments []byte) error {
	if b == nil {
		return nil
	}
	if h == nil {
		return errNilMap
	}
	values, err := b.extract(nil, arguments)
	if err != nil {
		return err
	}
	maps.DeleteFunc(h, func(key string, _ []string) bool { return b.names[paramName(key)] })
	for i, binding := range b.list {
		if values[i].present {
			h[binding.Header] = []string{encode(values[i].text)}
		}
	}
	return nil
}

// paramName spells an Mcp-Param-* header as a [Binding] does. It returns "" for any other.
func paramName(key string) string {
	if !isParam(key) || !isToken(key) {
		return ""
	}
	return canonical(key)
}

// byParamName joins the spellings of each Mcp-Param-* header.
func byParamName(h map[string][]string) map[string][]string {
	named := map[string][]string{}
	for key, values := range h {
		name := paramName(key)
		named[name] = append(named[name], values...)
	}
	return named
}

// fewBindings is how many may each search all the headers. More would take quadratic time.
const fewBindings = 16

// Verify checks the Mcp-Param-* headers of a call against its arguments: each
// is sent exactly when its argument is present and not null, and equals it.
// Integers compare by value. Headers that the tool does not declare are
// ignored. Any error is a [*MismatchError].
func (b *Bindings) Verify(h map[string][]string, arguments []byte) error {
	if b == nil {
		return nil
	}
	values, err := b.extract(make([]argument, 0, 8), arguments)
	if err != nil {
		return err
	}
	var named map[string][]string
	if len(b.list) > fewBindings {
		named = byParamName(h)
	}
	for i, binding := range b.list {
		if named != nil {
			h = map[string][]string{binding.Header: named[binding.Header]}
		}
		if values[i].present {
			err = verify(h, binding.Header, values[i].mirrored)
		} else if _, sent, _ := Get(h, binding.Header); sent {
			err = mismatch(binding.Header, "is sent but the argument %s is null or absent", peertext.Quote(jsonptr.Join(binding.Path)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An argument is what a call holds at the end of one binding's path.
type argument struct {
	mirrored
	present bool
}

// extract returns one argument for each binding, in buf if it has room.
func (b *Bindings) extract(buf []argument, arguments []byte) ([]argument, error) {
	values := slices.Grow(buf, len(b.list))[:len(b.list)]
	arguments = bytes.TrimSpace(arguments)
	if len(arguments) == 0 {
		return values, nil
	}
	if !json.Valid(arguments) {
		return nil, mismatch(b.list[0].Header, "cannot mirror arguments that are not JSON")
	}
	return values, b.descend(&b.root, arguments, values)
}

func (b *Bindings) descend(at *step, value []byte, values []argument) error {
	if at.bound && value[0] != 'n' {
		m, err := mirror(value)
		if err != nil {
			return b.refuse(at.index, err)
		}
		values[at.index] = argument{mirrored: m, present: true}
	}
	if at.next == nil || value[0] != '{' {
		return nil
	}
	seen := map[*step]bool{}
	for name, member := range rawjson.Members(value) {
		next := at.next[validUTF8(string(name))]
		if next == nil {
			continue
		}
		// Parsers disagree on which of two members counts, so the header could
		// vouch for one while the tool reads the other.
		if seen[next] {
			return b.refuse(next.index, fmt.Errorf("the member %s is repeated", peertext.Quote(string(name))))
		}
		seen[next] = true
		if err := b.descend(next, member, values); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bindings) refuse(index int, cause error) error {
	binding := b.list[index]
	return mismatch(binding.Header, "cannot mirror the argument %s: %v", peertext.Quote(jsonptr.Join(binding.Path)), cause)
}
