package features

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// A List is a client's request that needs no argument and lists what the server has.
type List struct{ Method, Items, Extension string }

// A Mark says that a result with all of some members answers a method.
type Mark struct {
	Members []string
	Method  string
	Sender  matrix.Sender
}

// required returns the members that a struct demands in some revision, less those that all messages share.
func (b *builder) required(t *model.Type) (members []*model.Member) {
	common := b.Types.Type(b.inputs.Facts.Messages.Bases["cacheable"])
	for _, m := range t.Members {
		if m.Required != 0 && (common == nil || common.Member(m.Name) == nil) {
			members = append(members, m)
		}
	}
	return members
}

func (b *builder) lists(sources []Source) {
	for _, s := range sources {
		for _, m := range b.oldestFirst(s.Table) {
			c := firstLive(m)
			if c.Sender != matrix.Client || c.Kind != matrix.Request || !c.Paged && !strings.HasSuffix(m.Method, "/list") ||
				b.required(s.Types.Type(m.Params)) != nil {
				continue
			}
			result := s.Types.Type(m.Result)
			members := append(b.required(result), result.Members...)
			if i := slices.IndexFunc(members, func(m *model.Member) bool { return m.Expr.Kind == model.Slice }); i >= 0 {
				b.Lists = append(b.Lists, List{m.Method, members[i].Name, s.Table.Extension})
			}
		}
	}
}

// oldestFirst orders methods by their first revision, and then as its schema does.
func (b *builder) oldestFirst(table *matrix.Matrix) []*matrix.Method {
	line := func(c matrix.Cell) int {
		if d := b.inputs.Documents[slices.Index(table.Revisions, c.Revision)].Definitions[c.Definition]; d != nil {
			return d.Pos.Line
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(table.Methods), func(m, n *matrix.Method) int {
		c, d := firstLive(m), firstLive(n)
		return cmp.Or(strings.Compare(c.Revision, d.Revision), line(c)-line(d))
	})
}

// marks finds the members by which a result shows its method: those that no
// other method's result requires. A client's results are few and their members
// plain words, so one of those must have them all. Last come the results whose
// only member is shared, oldest method first.
func (b *builder) marks(sources []Source) {
	var results []Mark
	requiredBy := map[string]int{}
	for _, s := range sources {
		for _, m := range b.oldestFirst(s.Table) {
			if m.Result == "" {
				continue
			}
			r := Mark{Method: m.Method, Sender: firstLive(m).Sender}
			for _, member := range b.required(s.Types.Type(m.Result)) {
				r.Members = append(r.Members, member.Name)
				requiredBy[member.Name]++
			}
			results = append(results, r)
		}
	}
	var ofClient, ofServer, shared []Mark
	for _, r := range results {
		own := slices.DeleteFunc(slices.Clone(r.Members), func(name string) bool { return requiredBy[name] > 1 })
		switch {
		case len(own) == 0 && len(r.Members) == 1:
			if !slices.ContainsFunc(shared, func(m Mark) bool { return m.Members[0] == r.Members[0] }) {
				shared = append(shared, r)
			}
		case len(own) > 0 && r.Sender == matrix.Server:
			ofClient = append(ofClient, Mark{own, r.Method, r.Sender})
		default:
			for _, name := range own {
				ofServer = append(ofServer, Mark{[]string{name}, r.Method, r.Sender})
			}
		}
	}
	b.Marks = slices.Concat(ofClient, ofServer, shared)
}
