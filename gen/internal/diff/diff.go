// Package diff compares two revisions. It needs no facts about either, so that
// it can show a new revision before anything about it has been decided.
package diff

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/load"
	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// A Change is one thing as two revisions have it. From or To is empty if that one lacks it.
type Change struct{ Subject, Name, From, To string }

type key struct{ subject, name, owner string }

// descriptions holds a line about each thing in one revision.
type descriptions map[key]string

// Revisions lists what differs: methods, then types, then their parts. The
// parts of a type that only one revision has are left out.
func Revisions(in *load.Inputs, from, to string) ([]Change, error) {
	before, err := describeRevision(in, from)
	if err != nil {
		return nil, err
	}
	after, err := describeRevision(in, to)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	var changes []Change
	for k := range all {
		owner := key{subject: "type", name: k.owner}
		if before[k] != after[k] && (k.owner == "" || before[owner] != "" && after[owner] != "") {
			changes = append(changes, Change{k.subject, k.name, before[k], after[k]})
		}
	}
	order := []string{"method", "error", "type", "member", "arm", "value"}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(slices.Index(order, a.Subject)-slices.Index(order, b.Subject), strings.Compare(a.Name, b.Name))
	})
	return changes, nil
}

func describeRevision(in *load.Inputs, revision string) (descriptions, error) {
	types, err := model.Pin(in, []string{revision}, nil)
	if err != nil {
		return nil, err
	}
	i := slices.Index(in.Revisions(), revision)
	s := descriptions{}
	s.addTable(matrix.BuildPartial(&load.Inputs{Documents: in.Documents[i : i+1], Facts: in.Facts}, types))
	for _, t := range types.Types {
		if token.IsExported(t.GoName) {
			s.addType(t)
		}
	}
	return s, nil
}

func (s descriptions) addTable(table *matrix.Matrix) {
	for _, m := range table.Methods {
		for _, c := range m.Cells {
			if c.Live() {
				s[key{subject: "method", name: m.Method + " from the " + string(c.Sender)}] = describeCell(c)
			}
		}
	}
	for _, e := range table.Errors {
		for _, c := range e.Codes {
			s[key{subject: "error", name: e.GoName}] = strconv.FormatInt(c.Code, 10)
		}
	}
}

func (s descriptions) addType(t *model.Type) {
	s[key{subject: "type", name: t.Name}] = describeType(t)
	for _, m := range t.Members {
		presence := "optional "
		if m.Required != 0 {
			presence = "required "
		}
		s[key{"member", t.Name + "." + m.Name, t.Name}] = presence + describeExpr(m.Expr)
	}
	for _, arm := range t.Arms {
		s[key{"arm", t.Name + "." + arm.Type, t.Name}] = "allowed"
	}
	for _, v := range t.Values {
		s[key{"value", t.Name + "." + v.Value, t.Name}] = "allowed"
	}
}
