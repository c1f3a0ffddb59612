package tables

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
)

// A Change is something that [Table.With] adds to a table: a [RowSpec], a
// [ResultSpec], an [ErrorCode], [ReservedCodes], a [Deprecation], what [Keep]
// returns, or several of them as [Changes] or [ExtensionChanges].
type Change interface{ apply(*builder) error }

// Changes is several changes as one.
type Changes []Change

func (changes Changes) apply(b *builder) error {
	var errs []error
	for _, c := range changes {
		if c == nil {
			errs = append(errs, errors.New("a change is nil"))
		} else {
			errs = append(errs, c.apply(b))
		}
	}
	return errors.Join(errs...)
}

// ExtensionChanges is like [Changes], but adds no revision to a table that has
// a core: what it says of the others is left out. So one extension suits a table
// of any revisions. Apply it after the core's rows.
type ExtensionChanges []Change

func (changes ExtensionChanges) apply(b *builder) error {
	defer func(was bool) { b.inExtension = was }(b.inExtension)
	b.inExtension = true
	return Changes(changes).apply(b)
}

// skips reports whether the change being applied must leave a revision alone.
func (b *builder) skips(revision eras.Revision) bool {
	return b.inExtension && b.hasCore && !slices.Contains(b.revisions, revision)
}

// A RowSpec declares the same live or removed row in several revisions. The
// table supplies the rows before a sender's first, and repeats a removal in
// the revisions after it.
//
// A live row may take the place of any row but a live one. A removal takes
// the place of none, so that it cannot undo another package's row.
type RowSpec struct {
	Revisions []eras.Revision
	// Row is the row, but for its Revision.
	Row Row
	// Results lists a request's results, the ordinary one first.
	Results []Result
	// Name returns the member Row.NameFrom of params that have the type Row.Params.
	Name func(params codec.Value) string
}

func (s RowSpec) apply(b *builder) error {
	if len(s.Revisions) == 0 {
		return fmt.Errorf("the row of %q has no revision", s.Row.Method)
	}
	row := s.Row
	row.Revision, row.name, row.results = s.Revisions[0], s.Name, nil
	for _, result := range s.Results {
		if err := row.addResult(result); err != nil {
			return err
		}
	}
	if fault := row.fault(); fault != "" {
		return fmt.Errorf("%s: %s", row, fault)
	}
	var errs []error
	for _, row.Revision = range s.Revisions {
		errs = append(errs, b.put(row))
	}
	return errors.Join(errs...)
}

// fault says what is wrong with a declared row, if anything.
func (r Row) fault() string {
	switch {
	case r.Method == "":
		return "it has no method"
	case r.Sender != Client && r.Sender != Server:
		return "the sender must be Client or Server"
	case r.Kind != KindRequest && r.Kind != KindNotification && r.Kind != KindInputRequest:
		return fmt.Sprintf("unknown kind %q", r.Kind)
	case r.Status == Removed && (r.Reason == "" || r.Replacement == ""):
		return "a removal needs a reason and a replacement"
	case r.Status == Removed && (r.Params.info != nil || r.results != nil):
		return "a removal has no params and no results"
	case r.Status == Removed:
		return ""
	case !r.Live():
		return fmt.Sprintf("the status must be Active, Deprecated or Removed, not %q", r.Status)
	case r.Params.info == nil:
		return "it has no params type"
	case r.Kind == KindNotification && r.results != nil:
		return "a notification has no result"
	case r.Kind != KindNotification && r.results == nil:
		return "the request has no result"
	case (r.NameFrom == "") != (r.name == nil):
		return "NameFrom and Name go together"
	}
	return ""
}

func (b *builder) put(row Row) error {
	old, taken := b.cells[row.cell()]
	switch {
	case row.Revision == "":
		return fmt.Errorf("a row of %s has an empty revision", row.Method)
	case b.skips(row.Revision):
	case old.Live() && row.Live():
		return fmt.Errorf("%s clashes with a row that is already %s", row, old.Status)
	case !taken || row.Live() || old.Status == Outdated:
		b.cells[row.cell()], b.added[row.cell()] = row, true
		b.hasCore = b.hasCore || !b.inExtension
		b.addRevision(row.Revision)
	}
	return nil
}

// addResult appends to a copy of the results, which other tables may share.
func (r *Row) addResult(result Result) error {
	if result.Type.info == nil {
		return fmt.Errorf("%s: a result has no type", r)
	}
	if len(r.results) > 0 && result.ShownBy == "" {
		return fmt.Errorf("%s: no member shows the result %s", r, result.Type)
	}
	for _, other := range r.results {
		sameMark := other.ShownBy == result.ShownBy && (other.Tag == result.Tag || other.Tag == "" || result.Tag == "")
		if sameMark || other.Type.info.key == result.Type.info.key {
			return fmt.Errorf("%s: the result %s clashes with its result %s", r, result.Type, other.Type)
		}
	}
	r.results = append(slices.Clip(r.results), result)
	return nil
}

// A ResultSpec adds a result to a request that is already live.
type ResultSpec struct {
	Revisions []eras.Revision
	Method    string
	Sender    Sender
	Result    Result
}

func (s ResultSpec) apply(b *builder) error {
	if len(s.Revisions) == 0 {
		return fmt.Errorf("the result %s of %q has no revision", s.Result.Type, s.Method)
	}
	var errs []error
	for _, revision := range s.Revisions {
		if b.skips(revision) {
			continue
		}
		at := Row{Method: s.Method, Revision: revision, Sender: s.Sender}
		row := b.cells[at.cell()]
		if row.results == nil {
			errs = append(errs, fmt.Errorf("%s is no live request, so it cannot take the result %s", at, s.Result.Type))
			continue
		}
		errs = append(errs, row.addResult(s.Result))
		b.cells[at.cell()] = row
	}
	return errors.Join(errs...)
}
