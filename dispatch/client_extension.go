package dispatch

import (
	"slices"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// checkExtension refuses, as the server would, a method whose extension or
// setting the server must declare and has not. A legacy server need not name its extensions.
func (l *link) checkExtension(row *tables.Row) error {
	if !l.modern() || !row.ServerDeclares && row.Setting.Owner != tables.Server {
		return nil
	}
	declared, err := l.Capabilities.MarshalJSON()
	if err != nil {
		return err
	}
	for need := range features.Needs(row) {
		if need.Owner == tables.Server && need.Extension != "" && !need.In(declared) {
			return Errorf(jsonrpc.CodeMethodNotFound, "method %s needs the capability %s, which the server did not declare", peertext.Quote(row.Method), need)
		}
	}
	return nil
}

// withoutOutdated leaves out the revisions that an extension in the table was not
// generated for, unless that is all of them. So a client that is built with a newer
// mcpwire can still call the extension's methods.
func withoutOutdated(t *tables.Table, revisions []eras.Revision) []eras.Revision {
	known := slices.Clone(revisions)
	for row := range t.Rows() {
		if row.Status == tables.Outdated {
			known = slices.DeleteFunc(known, func(rev eras.Revision) bool { return rev == row.Revision })
		}
	}
	if len(known) == 0 {
		return revisions
	}
	return known
}
