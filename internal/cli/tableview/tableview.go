// Package tableview selects rows of a method table and lays them out for
// people and for programs.
package tableview

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/tables"
)

// A View is some rows of a table, by method, then revision, then sender.
type View struct {
	rows []tables.Row
}

// All returns a view of every row of t.
func All(t *tables.Table) View { return View{slices.Collect(t.Rows())} }

// Method returns the part of v that is about one method.
func (v View) Method(method string) (View, error) {
	var part View
	var known []string
	for _, row := range v.rows {
		if row.Method == method {
			part.rows = append(part.rows, row)
		}
		known = append(known, row.Method)
	}
	if len(part.rows) == 0 {
		return View{}, fmt.Errorf("no revision has the method %q%s", method, english.DidYouMean(method, slices.Compact(known)))
	}
	return part, nil
}

// A record is a row in the JSON output, whose members are a contract. Only
// the last three may be absent.
type record struct {
	Method      string   `json:"method"`
	Revision    string   `json:"revision"`
	Sender      string   `json:"sender"`
	Kind        string   `json:"kind"`
	Status      string   `json:"status"`
	Params      string   `json:"params"`
	Results     []string `json:"results"`
	Reason      string   `json:"reason"`
	Since       string   `json:"since,omitempty"`
	Replacement string   `json:"replacement,omitempty"`
	Extension   string   `json:"extension,omitempty"`
}

// JSON returns an array with every row on a line of its own.
func (v View) JSON() string {
	lines := make([]string, len(v.rows))
	for i, row := range v.rows {
		line, _ := json.Marshal(record{ // strings always marshal
			Method:      row.Method,
			Revision:    string(row.Revision),
			Sender:      string(row.Sender),
			Kind:        string(row.Kind),
			Status:      string(row.Status),
			Params:      row.Params.String(),
			Results:     resultNames(row),
			Reason:      row.Reason,
			Since:       string(row.Since),
			Replacement: row.Replacement,
			Extension:   row.Extension,
		})
		lines[i] = "\n  " + string(line)
	}
	return "[" + strings.Join(lines, ",") + "\n]\n"
}

func resultNames(row tables.Row) []string {
	names := []string{}
	for _, result := range row.Results() {
		names = append(names, result.Type.String())
	}
	return names
}
