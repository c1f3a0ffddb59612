package tables

import (
	"errors"
	"fmt"

	"github.com/mcpwire/mcpwire/eras"
)

// Keep revives a method that the client could once send, in every revision
// that has removed it. The rows are active and marked Kept. They have the
// method's last params and ordinary result, under the later revision's _meta
// and resultType. A result that is raw JSON is passed on as it is.
//
// It is an error if no revision removed the method, or if another row has
// taken its place. Keeping a method twice does no harm.
func Keep(method Descriptor) Change { return keep{method} }

type keep struct{ method Descriptor }

func (k keep) apply(b *builder) error {
	if k.method == nil {
		return errors.New("cannot keep a nil method")
	}
	var last, removal Row
	kept := false
	for _, revision := range b.revisions {
		row := b.cells[cell{k.method.Method(), revision, Client}]
		switch {
		case k.method.Owns(row):
			last, kept = row, kept || row.Kept
		case !last.Live():
		case row.Live():
			return fmt.Errorf("cannot keep %s: it clashes with a row of other types", row)
		case row.Status == Removed || removal.Status == Removed:
			if row.Status == Removed {
				removal = row
			}
			removal.Revision = revision
			b.cells[removal.cell()], kept = b.keptRow(last, removal), true
		}
	}
	if !kept {
		return fmt.Errorf("cannot keep %s: no revision of the table removed it from the client", k.method.Method())
	}
	return nil
}

func (b *builder) keptRow(last, removal Row) Row {
	row := last
	row.Revision, row.Status, row.Kept = removal.Revision, Active, true
	row.Since, row.Reason, row.Replacement = removal.Since, removal.Reason, removal.Replacement
	row.Definition, row.ResponseDefinition = "", "" // this revision's schema has neither
	if row.Kind == KindRequest {
		row.results = row.results[:1:1]
		row.ParamsRequired = row.ParamsRequired || b.requiresParams(row.Revision)
	}
	return row
}

// requiresParams reports whether a revision's own requests must all have params,
// as they must once _meta carries the version.
func (b *builder) requiresParams(revision eras.Revision) bool {
	demands := false
	for _, row := range b.cells {
		if row.Live() && !row.Kept && row.Extension == "" && row.Revision == revision && row.Sender == Client && row.Kind == KindRequest {
			if !row.ParamsRequired {
				return false
			}
			demands = true
		}
	}
	return demands
}
