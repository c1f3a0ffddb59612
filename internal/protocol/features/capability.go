package features

import (
	"iter"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
)

// A Capability is something that one side declares: a path in its capabilities,
// an extension, or a setting of one. Its methods take those capabilities as JSON.
type Capability struct {
	Owner     tables.Sender
	Extension string // if set, Path is a setting of it, or empty
	Path      string // members joined by dots
}

// Needs yields what must have been declared before a row's method is sent, outermost first.
func Needs(row *tables.Row) iter.Seq[Capability] {
	return func(yield func(Capability) bool) {
		declarer := tables.Client
		if row.ServerDeclares {
			declarer = tables.Server
		}
		if row.Extension != "" && !yield(Capability{Owner: declarer, Extension: row.Extension}) {
			return
		}
		if row.Capability.Path != "" && !yield(Capability{Owner: row.Capability.Owner, Path: row.Capability.Path}) {
			return
		}
		if row.Setting.Path != "" {
			yield(Capability{row.Setting.Owner, row.Extension, row.Setting.Path})
		}
	}
}

// A ParamsNeed is a capability that only some params of a method need.
type ParamsNeed struct {
	Method, Member string
	Capability     Capability
	Since          eras.Revision // the first that has the capability

	is         string // the member's value, if only one counts
	isDefault  bool
	ifDeclared Capability
}

// HasParamsNeeds reports whether [NeedOfParams] can find any for a method.
func HasParamsNeeds(method string) bool {
	return slices.ContainsFunc(ParamsNeeds, func(n ParamsNeed) bool { return n.Method == method })
}

// NeedOfParams returns what params need beyond their row, given what the receiver declared.
func NeedOfParams(method string, params, declared []byte) (ParamsNeed, bool) {
	var member string // the last that was looked up, since several needs may be about it
	var value []byte
	for i := range ParamsNeeds {
		n := &ParamsNeeds[i] // which is large
		if n.Method != method {
			continue
		}
		if n.Member != member {
			member, value = n.Member, rawjson.Find(params, n.Member)
		}
		applies := value == nil && n.isDefault || value != nil && (n.is == "" || rawjson.Text(value) == n.is)
		if applies && (n.ifDeclared.Path == "" || n.ifDeclared.In(declared)) {
			return *n, true
		}
	}
	return ParamsNeed{}, false
}

func (c Capability) members() []string {
	switch {
	case c.Extension == "":
		return strings.Split(c.Path, ".")
	case c.Path == "":
		return []string{"extensions", c.Extension}
	}
	return []string{"extensions", c.Extension, c.Path}
}

// String joins the members that lead to c with dots.
func (c Capability) String() string { return strings.Join(c.members(), ".") }

// In reports whether c is declared.
func (c Capability) In(capabilities []byte) bool {
	value := rawjson.Find(capabilities, c.members()...)
	return value != nil && string(value) != "false" && string(value) != "null"
}

// AddTo declares c, unless the capabilities already say something of it.
func (c Capability) AddTo(capabilities []byte) []byte {
	if c.Extension != "" && c.Path != "" || slices.Contains(Flags, c) {
		return rawjson.WithDefault(capabilities, []byte("true"), c.members()...)
	}
	return rawjson.WithDefault(capabilities, []byte("{}"), c.members()...)
}

// RemoveFrom withdraws c, and all that is within it.
func (c Capability) RemoveFrom(capabilities []byte) []byte {
	return rawjson.With(capabilities, nil, c.members()...)
}
