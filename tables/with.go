package tables

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpwire/mcpwire/eras"
)

// New returns a table that holds the changes and nothing else.
func New(changes ...Change) (*Table, error) { return new(Table).With(changes...) }

// With returns a new table that has t's contents and the changes, applied in
// order. If any change clashes with a live row, or leaves a cell undecided, it
// returns no table and an error that lists each fault. A table narrowed by
// [Table.Era] or [Table.At] stays so.
//
// A revision after 2026-07-28 may be newer than the changes, and so their silence
// about it is no fault: a method that they leave live is [Outdated] there.
func (t *Table) With(changes ...Change) (*Table, error) {
	b := newBuilder(t.contents)
	err := Changes(changes).apply(b)
	if err == nil {
		err = b.finish()
	}
	if err != nil {
		return nil, fmt.Errorf("tables: %w", err)
	}
	return view(b.contents, t.includes), nil
}

// A builder is a table in the making. Its cells are the rows that say
// something; finish derives the others.
type builder struct {
	contents
	cells       map[cell]Row
	added       map[cell]bool // the cells that the changes declare
	inExtension bool
}

type cell struct {
	method   string
	revision eras.Revision
	sender   Sender
}

func (r Row) cell() cell { return cell{r.Method, r.Revision, r.Sender} }

func newBuilder(c contents) *builder {
	b := &builder{cells: map[cell]Row{}, added: map[cell]bool{}, contents: contents{
		hasCore:      c.hasCore,
		revisions:    slices.Clone(c.revisions),
		codes:        slices.Clone(c.codes),
		reserved:     slices.Clone(c.reserved),
		deprecations: slices.Clone(c.deprecations),
	}}
	for _, rows := range c.rows {
		for _, row := range rows {
			if row.Status != NotYet {
				b.cells[row.cell()] = row
			}
		}
	}
	return b
}

func (b *builder) addRevision(r eras.Revision) {
	if i, found := slices.BinarySearch(b.revisions, r); !found {
		b.revisions = slices.Insert(b.revisions, i, r)
	}
}

// finish lays out a row for every method, revision and sender.
func (b *builder) finish() error {
	b.rows = map[string][]Row{}
	for c := range b.cells {
		if b.rows[c.method] == nil {
			b.rows[c.method] = make([]Row, len(b.revisions)*rowsPerRevision)
		}
	}
	b.methods, b.buckets = slices.Sorted(maps.Keys(b.rows)), newBuckets(b.rows)
	var errs []error
	for _, method := range b.methods {
		errs = append(errs, b.fill(method, Client, 0), b.fill(method, Server, 1))
	}
	return errors.Join(errs...)
}

// fill lays out one sender's rows of a method. A removal holds until another
// row follows it; a live row says nothing about the next revision.
func (b *builder) fill(method string, sender Sender, offset int) error {
	previous := b.notYet(method, sender)
	for i, revision := range b.revisions {
		row, ok := b.cells[cell{method, revision, sender}]
		// A removal that came before the live row is that of another method of this name.
		silent := !ok || row.Status == Removed && row.Since <= previous.Revision && !b.added[row.cell()]
		switch {
		case silent && previous.Live() && revision > firstReleased && b.added[previous.cell()]:
			row = previous.outdated(revision)
		case silent && previous.Status == Outdated, !ok && !previous.Live():
			row = previous
			row.Revision = revision
		case !ok:
			row = Row{Method: method, Revision: revision, Sender: sender}
			return fmt.Errorf("%s is undecided: it is %s at %s, so it needs a live row or a removal", row, previous.Status, previous.Revision)
		}
		b.rows[method][i*rowsPerRevision+offset], previous = row, row
	}
	return nil
}

// firstReleased is the newest revision that every release of this module has known.
const firstReleased = eras.V20260728

// outdated returns what follows r in a revision that its author did not know.
func (r Row) outdated(revision eras.Revision) Row {
	return Row{
		Method: r.Method, Revision: revision, Sender: r.Sender, Kind: r.Kind, Status: Outdated, Since: revision,
		Reason:      "its package knows no revision after " + string(r.Revision) + ": generate it again",
		Replacement: "revision " + string(r.Revision), Extension: r.Extension, ServerDeclares: r.ServerDeclares,
	}
}

// notYet returns the row for the revisions before a sender's first.
func (b *builder) notYet(method string, sender Sender) Row {
	own, peers := b.first(method, sender), b.first(method, sender.Peer())
	row := Row{Method: method, Sender: sender, Kind: cmp.Or(own.Kind, peers.Kind), Status: NotYet, Since: own.Revision}
	if row.Since == "" {
		row.Reason = "only the " + string(sender.Peer()) + " sends it"
	} else {
		row.Reason = "it arrives in " + string(row.Since)
	}
	return row
}

func (b *builder) first(method string, sender Sender) Row {
	for _, revision := range b.revisions {
		if row, ok := b.cells[cell{method, revision, sender}]; ok {
			return row
		}
	}
	return Row{}
}
