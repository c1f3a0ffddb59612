package probe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

var listMethods = map[contractfile.Kind]string{
	contractfile.Tool:     tables.MethodListTools,
	contractfile.Prompt:   tables.MethodListPrompts,
	contractfile.Resource: tables.MethodListResources,
	contractfile.Template: tables.MethodListResourceTemplates,
}

// Contract returns all that the server lists at the newest revision that it
// speaks. Entries and members are sorted, so that the same offer gives the same
// file. It fails if a list did not come whole.
func (r *Report) Contract() ([]byte, error) {
	for _, rev := range slices.Backward(r.Revisions) {
		if rev.Outcome == Spoken {
			return rev.contract()
		}
	}
	return nil, errors.New("the server agreed to no revision")
}

func (r Revision) contract() ([]byte, error) {
	lists := map[contractfile.Kind][][]byte{}
	for _, kind := range contractfile.Kinds() {
		m := r.method(listMethods[kind])
		entries, whole := r.lists[m.Method]
		// Many servers that have resources do not know the method for templates.
		unknownMethod := kind == contractfile.Template && m.Pages == 0 && m.Code != nil && *m.Code == jsonrpc.CodeMethodNotFound
		switch {
		case m.Promise == Undeclared && len(entries) == 0, unknownMethod:
		case !whole:
			return nil, fmt.Errorf("the server gave no whole answer to %s at %s", listMethods[kind], r.Revision)
		default:
			lists[kind] = sortEntries(entries, kind.Key())
		}
	}
	return contractfile.Format(lists)
}

// A named is an entry under its key, or a member under its name.
type named struct {
	name string
	text []byte
}

func sortByName(all []named) (texts [][]byte) {
	slices.SortStableFunc(all, func(a, b named) int { return strings.Compare(a.name, b.name) })
	for _, one := range all {
		texts = append(texts, one.text)
	}
	return texts
}

func sortEntries(entries [][]byte, key string) [][]byte {
	const depth = 64 // each level reads its text once more
	var all []named
	for _, entry := range entries {
		all = append(all, named{rawjson.Text(rawjson.Find(entry, key)), sortMembers(entry, depth)})
	}
	return sortByName(all)
}

// sortMembers sorts the members of the objects in a valid value, down to a
// depth. Strings and numbers keep their spelling.
func sortMembers(value []byte, depth int) []byte {
	var parts [][]byte
	switch {
	case depth > 0 && value[0] == '[':
		for _, item := range rawjson.Items(value) {
			parts = append(parts, sortMembers(item, depth-1))
		}
	case depth > 0 && value[0] == '{':
		var members []named
		for name, member := range rawjson.Members(value) {
			quoted, _ := json.Marshal(string(name)) // a string always encodes
			members = append(members, named{string(name), slices.Concat(quoted, []byte(":"), sortMembers(member, depth-1))})
		}
		parts = sortByName(members)
	default:
		return value
	}
	return slices.Concat(value[:1], bytes.Join(parts, []byte(",")), value[len(value)-1:])
}
