// Package contractfile reads and writes contracts. A contract is what a server
// offers, as one JSON object that merges its list results:
//
//	{"tools": [], "prompts": [], "resources": [], "resourceTemplates": []}
//
// Every member is optional, so a list result is a contract. So are a response
// that carries one, and a bare array of tools.
//
// The generator uses this package, which therefore imports nothing generated.
package contractfile

import (
	"errors"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A Kind is a kind of entry.
type Kind string

// The kinds.
const (
	Tool     Kind = "tool"
	Prompt   Kind = "prompt"
	Resource Kind = "resource"
	Template Kind = "template"
)

// Kinds returns every kind, in the order in which a contract lists them.
func Kinds() []Kind { return []Kind{Tool, Prompt, Resource, Template} }

// List returns the member of a contract, and of a list result, that holds the kind.
func (k Kind) List() string {
	if k == Template {
		return "resourceTemplates"
	}
	return string(k) + "s"
}

// Key returns the member by which a client asks for an entry of the kind.
func (k Kind) Key() string {
	switch k {
	case Resource:
		return "uri"
	case Template:
		return "uriTemplate"
	}
	return "name"
}

// Definition returns the name of the kind's definition in the protocol's schema.
func (k Kind) Definition() string {
	return map[Kind]string{Tool: "Tool", Prompt: "Prompt", Resource: "Resource", Template: "ResourceTemplate"}[k]
}

// A File is a contract that has been read.
type File struct {
	// Root is the whole file as it was written.
	Root jsonfile.Value
	// Lists has the array of each kind that the file lists. In its entries, a null
	// that stands for an absent member is left out. An entry may be any JSON value.
	Lists map[Kind]jsonfile.Value
	// NextCursor exists if the file is one page of a longer list.
	NextCursor jsonfile.Value
}

// Entries returns the entries of a kind, in the file's order.
func (f *File) Entries(kind Kind) []jsonfile.Value { return f.Lists[kind].Children() }

// Read reads a file's content, in any encoding. It fails if that is not JSON, or
// has not the shape of a contract, and the error has a line for each fault. The
// entries are for the caller to check.
func Read(file string, data []byte) (*File, error) {
	root, err := jsonfile.Read(file, data)
	if err != nil {
		return nil, err
	}
	f := &File{Root: root, Lists: map[Kind]jsonfile.Value{}}
	if root.IsArray() {
		f.Lists[Tool] = root.Map(withoutNulls)
		return f, nil
	}
	body := root
	if result := root.Find("result"); result.Kind() == jsonfile.Object && !hasList(root) {
		body = result
	}
	faults := misspelledLists(body)
	if faults == nil && !hasList(body) && !isEmptyResult(body) {
		return nil, notAContract(root)
	}
	for _, kind := range Kinds() {
		switch list := body.Find(kind.List()); list.Kind() {
		case jsonfile.Absent, jsonfile.Null:
		case jsonfile.Array:
			f.Lists[kind] = list.Map(withoutNulls)
		default:
			faults = append(faults, list.At().Errorf("want an array of %ss, found %s", kind, list.Kind()))
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	if cursor := body.Find("nextCursor"); cursor.Text() != "" {
		f.NextCursor = cursor
	}
	return f, nil
}

func hasList(body jsonfile.Value) bool {
	return slices.ContainsFunc(Kinds(), func(kind Kind) bool { return body.Find(kind.List()).Exists() })
}

// isEmptyResult reports an object with no members but those of any list result.
// Other objects without a list are more likely the wrong file than an empty contract.
func isEmptyResult(body jsonfile.Value) bool {
	return body.Kind() == jsonfile.Object && !slices.ContainsFunc(body.Children(), func(member jsonfile.Value) bool {
		return !slices.Contains([]string{"_meta", "resultType", "nextCursor", "ttlMs", "cacheScope"}, member.Name())
	})
}

// misspelledLists finds a list under a name such as "resource_templates", which
// would otherwise be lost in silence.
func misspelledLists(body jsonfile.Value) (faults []error) {
	for _, member := range body.Children() {
		for _, kind := range Kinds() {
			if member.IsArray() && !body.Find(kind.List()).Exists() && IsSpellingOf(member, kind.List()) {
				faults = append(faults, member.At().Errorf("the protocol spells this member %q", kind.List()))
			}
		}
	}
	return faults
}

// IsSpellingOf reports whether a member has the name, but for case and underscores.
func IsSpellingOf(member jsonfile.Value, name string) bool {
	return strings.EqualFold(strings.ReplaceAll(member.Name(), "_", ""), name)
}

func notAContract(root jsonfile.Value) error {
	if failure := root.Find("error", "message"); failure.Exists() {
		return root.At("error").Errorf("want a list of tools, found the error response %s", peertext.Quote(failure.Text()))
	}
	hint := ""
	if root.Find("mcpServers").Exists() || root.Find("servers").Exists() {
		hint = "; this is a host's configuration, and `mcpwire probe -contract` saves a server's contract"
	}
	return root.At().Errorf(`want an array of tools, an object with "tools", "prompts", "resources" or "resourceTemplates", `+
		"or a response whose result is that%s", hint)
}

// withoutNulls drops the nulls that Python dumps for absent members. It leaves
// schemas and _meta alone, for null means something there.
func withoutNulls(value jsonfile.Value) jsonfile.Value {
	return value.Map(func(child jsonfile.Value) jsonfile.Value {
		switch {
		case value.IsArray(), slices.Contains([]string{"annotations", "arguments", "execution", "icons"}, child.Name()) && child.Kind() != jsonfile.Null:
			return withoutNulls(child)
		case child.Kind() == jsonfile.Null:
			return jsonfile.Value{}
		}
		return child
	})
}

// CheckKeys returns a fault for each entry of a kind that a client could not ask
// for: one that is no object, lacks its [Kind.Key], or has that of an earlier entry.
func (f *File) CheckKeys(kind Kind) (faults []error) {
	lines := map[string]int{}
	for _, entry := range f.Entries(kind) {
		key := entry.Find(kind.Key())
		switch first, taken := lines[key.Text()]; {
		case entry.Kind() != jsonfile.Object:
			faults = append(faults, entry.At().Errorf("not a valid %s: want an object, found %s", kind, entry.Kind()))
		case key.Kind() != jsonfile.String:
			faults = append(faults, entry.At(kind.Key()).Errorf("not a valid %s: want a string, found %s", kind, key.Kind()))
		case taken:
			faults = append(faults, key.At().Errorf("a second %s named %s; the first is on line %d", kind, peertext.Quote(key.Text()), first))
		default:
			lines[key.Text()] = key.At().Line
		}
	}
	return faults
}
