package gen

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
	"github.com/mcpwire/mcpwire/gen/internal/protocol"
	"github.com/mcpwire/mcpwire/internal/english"
)

// pin returns the part of p about some revisions and methods. Nil means all.
func pin(p *protocol.Protocol, wanted, methods []string) (*protocol.Protocol, error) {
	revisions, err := resolveRevisions(p, wanted)
	if err != nil {
		return nil, err
	}
	table := p.Table.Pin(revisions, methods)
	var roots []string
	for i, method := range methods {
		if err := checkPinned(p, i, method, table); err != nil {
			return nil, err
		}
		roots = table.Types()
	}
	types, err := model.Pin(p.Inputs, revisions, roots)
	return &protocol.Protocol{Inputs: p.Inputs, Types: types, Table: table}, err
}

// resolveRevisions resolves dates and the names of eras, and puts them in order.
func resolveRevisions(p *protocol.Protocol, wanted []string) ([]string, error) {
	all := p.Inputs.Revisions()
	if wanted == nil {
		return all, nil
	}
	var list []string
	for i, name := range wanted {
		meant := slices.DeleteFunc(slices.Clone(all), func(revision string) bool {
			modern := revision >= p.Inputs.Facts.ModernSince
			return dated(name) != revision && (name != "modern" || !modern) && (name != "legacy" || modern)
		})
		if len(meant) == 0 {
			return nil, badItem("revisions", i, "%w %q; want legacy, modern or one of %s", ErrUnknownRevision, name, strings.Join(all, ", "))
		}
		list = append(list, meant...)
	}
	slices.Sort(list)
	return slices.Compact(list), nil
}

// checkPinned refuses the ith wanted method if no one sends it in the pinned table.
func checkPinned(p *protocol.Protocol, i int, name string, pinned *matrix.Matrix) error {
	is := func(m *matrix.Method) bool { return m.Method == name }
	if !slices.ContainsFunc(p.Table.Methods, is) {
		var known []string
		for _, m := range p.Table.Methods {
			known = append(known, m.Method)
		}
		return badItem("methods", i, "unknown method %q%s", name, english.DidYouMean(name, known))
	}
	at, revisions := slices.IndexFunc(pinned.Methods, is), strings.Join(pinned.Revisions, ", ")
	if at < 0 {
		return badItem("methods", i, "%s arrives only after %s", name, revisions)
	}
	cells := pinned.Methods[at].Cells
	if slices.ContainsFunc(cells, matrix.Cell.Live) {
		return nil
	}
	why := "it is in none of them"
	if j := slices.IndexFunc(cells, func(c matrix.Cell) bool { return c.Status == matrix.Removed }); j >= 0 {
		why = "it was removed in " + cells[j].Since + ", because " + cells[j].Reason
	}
	return badItem("methods", i, "%s is not sent in %s: %s", name, revisions, why)
}
