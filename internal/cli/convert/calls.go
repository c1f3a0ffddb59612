package convert

import (
	"fmt"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

// calls is a definition of requests, or of notifications.
type calls struct {
	name   string
	kind   jsonrpc.Kind
	admits func(tables.Row) bool // nil for any row
	open   bool                  // it also takes methods that the table does not know
	framed bool                  // it is always a frame, so never an input request
	base   bool                  // it never needs an envelope
}

func sentBy(name string, sender tables.Sender, kind jsonrpc.Kind) form {
	return calls{name: name, kind: kind, admits: func(row tables.Row) bool {
		return row.Sender == sender && row.Kind != tables.KindInputRequest
	}}.convert
}

func frameKind(row tables.Row) jsonrpc.Kind {
	if row.Kind == tables.KindNotification {
		return jsonrpc.KindNotification
	}
	return jsonrpc.KindRequest
}

// convert takes a call with or without its envelope.
func (c calls) convert(j *job, text []byte) ([]byte, error) {
	text, added := addEnvelope(text, c.kind)
	m, err := j.parse(text, c.kind)
	if err != nil {
		return nil, err
	}
	rows, err := c.params(j, &m)
	if err != nil {
		return nil, err
	}
	if c.needsEnvelope(rows.from) {
		err = added.requireNone(j.From)
	} else if c.needsEnvelope(rows.to) {
		// The version is a constant, but an id cannot be made up.
		added = added.withoutVersion()
		err = added.requireNone(j.To)
	}
	if err != nil {
		return nil, err
	}
	if text, err = m.Append(nil); err != nil {
		return nil, err
	}
	return added.removeFrom(text), nil
}

// needsEnvelope reports whether the definition has jsonrpc and id at the row's
// revision. Before 2025-11-25 only the JSONRPC definitions do.
func (c calls) needsEnvelope(row tables.Row) bool {
	return !c.base && row.Revision >= eras.V20251125 && row.Kind != tables.KindInputRequest
}

type rowPair struct{ from, to tables.Row }

// params converts m's params in place. The rows are zero for an unknown method.
func (c calls) params(j *job, m *jsonrpc.Message) (rows rowPair, err error) {
	if _, known := shipped.Table().Lookup(m.Method, j.From, tables.Client); !known && c.open {
		if j.From != j.To {
			j.note("/method", "no revision has this method, so its params are left as they are")
		}
		return rows, nil
	}
	if rows.from, err = c.row(m.Method, j.From); err != nil {
		return rows, err
	}
	params, err := rows.from.DecodeParams(m.Params, j.decodeOptions()...)
	if err != nil {
		return rows, err
	}
	if rows.to, err = c.row(m.Method, j.To); err != nil {
		return rows, err
	}
	if rows.from.Extension != rows.to.Extension {
		return rows, fault(j.To, "/method", "a method that this revision has", "the "+m.Method+" of "+string(j.From)+sameNameOnly)
	}
	if m.Params != nil || rows.to.ParamsRequired {
		m.Params, err = rows.to.AppendParams(nil, j.downgraded("/params", params))
	}
	return rows, err
}

// row returns the live row that the definition has for a method.
func (c calls) row(method string, rev eras.Revision) (tables.Row, error) {
	expected, found := "a method of "+c.name, fmt.Sprintf("%.60q", method)
	why := ""
	for _, sender := range []tables.Sender{tables.Client, tables.Server} {
		row, known := shipped.Table().Lookup(method, rev, sender)
		switch {
		case !known || c.admits != nil && !c.admits(row):
		case row.Status == tables.Removed:
			expected, why = "a live method", fmt.Sprintf(", which was removed in %s: %s", row.Since, row.Reason)
		case row.Status == tables.NotYet:
			if row.Since != "" {
				expected, why = "a live method", fmt.Sprintf(", which arrives in %s", row.Since)
			}
		case frameKind(row) != c.kind || c.framed && row.Kind == tables.KindInputRequest:
			expected, why = "a method of kind "+c.kind.String(), ", which is of kind "+string(row.Kind)
		default:
			return row, nil
		}
	}
	return tables.Row{}, fault(rev, "/method", expected, found+why)
}
