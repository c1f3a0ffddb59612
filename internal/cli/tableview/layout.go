package tableview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mcpwire/mcpwire/tables"
)

// Text returns v in aligned columns, followed by the reason for each removal
// and deprecation.
func (v View) Text() string {
	l := v.layout()
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.ToUpper(strings.Join(l.header, "\t")))
	for _, line := range l.lines {
		fmt.Fprintln(columns, strings.Join(line, "\t"))
	}
	columns.Flush()
	return out.String() + list("", l.notes)
}

// Markdown returns what [View.Text] does, as a table and a list.
func (v View) Markdown() string {
	l := v.layout()
	var out strings.Builder
	rule := slices.Repeat([]string{"---"}, len(l.header))
	for _, line := range slices.Concat([][]string{l.header, rule}, l.lines) {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(line, " | "))
	}
	return out.String() + list("- ", l.notes)
}

func list(bullet string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n" + bullet + strings.Join(items, "\n"+bullet) + "\n"
}

// A layout is a view as a header, lines of cells and notes.
type layout struct {
	header []string
	lines  [][]string
	notes  []string
}

// layout gives a line to each row if v is about one method or one revision.
// Otherwise that would be too long to read, so the revisions become columns.
func (v View) layout() layout {
	// A sender that never sends a method is only noise here.
	rows := slices.DeleteFunc(slices.Clone(v.rows), func(row tables.Row) bool {
		return row.Status == tables.NotYet && row.Since == ""
	})
	slices.SortStableFunc(rows, func(a, b tables.Row) int {
		return cmp.Or(cmp.Compare(a.Method, b.Method), cmp.Compare(a.Sender, b.Sender))
	})
	revisions := distinct(rows, func(row tables.Row) string { return string(row.Revision) })
	methods := distinct(rows, func(row tables.Row) string { return row.Method })
	l := details(rows)
	if len(revisions) > 1 && len(methods) > 1 {
		l = grid(rows, revisions)
	}
	l.notes = distinct(rows, note)
	return l
}

// grid relies on the table being total: each sender has a row per revision.
func grid(rows []tables.Row, revisions []string) layout {
	l := layout{header: append([]string{"Method", "Sender", "Kind"}, revisions...)}
	for history := range slices.Chunk(rows, len(revisions)) {
		kinds := distinct(history, func(row tables.Row) string { return string(row.Kind) })
		line := []string{history[0].Method, string(history[0].Sender), strings.Join(kinds, ", ")}
		for _, row := range history {
			line = append(line, string(row.Status))
		}
		l.lines = append(l.lines, line)
	}
	return l
}

func details(rows []tables.Row) layout {
	l := layout{header: []string{"Method", "Revision", "Sender", "Kind", "Status", "Params", "Results"}}
	for _, row := range rows {
		l.lines = append(l.lines, []string{
			row.Method, string(row.Revision), string(row.Sender), string(row.Kind), string(row.Status),
			cmp.Or(row.Params.String(), "-"), cmp.Or(strings.Join(resultNames(row), ", "), "-"),
		})
	}
	return l
}

func note(row tables.Row) string {
	if row.Status != tables.Removed && row.Status != tables.Deprecated {
		return ""
	}
	text := fmt.Sprintf("%s from the %s, %s in %s: %s", row.Method, row.Sender, row.Status, row.Since, row.Reason)
	if row.Replacement != "" {
		text = strings.TrimSuffix(text, ".") + ". Instead: " + row.Replacement
	}
	return text
}

// distinct returns the rows' keys that are not empty, each once, in order.
func distinct(rows []tables.Row, key func(tables.Row) string) (keys []string) {
	for _, row := range rows {
		if k := key(row); k != "" && !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys
}
