package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
)

// Text returns the server's name and the [Report.Matrix] in columns, safe to print.
func (r *Report) Text() string {
	title := r.describeServer()
	if r.Name != "" {
		title = r.Name + ": " + title
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n", peertext.Printable(title))
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range r.Matrix() {
		for i := range row {
			row[i] = peertext.Printable(row[i])
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	columns.Flush()
	return text.String() + "\nA cell has the answer and, in brackets, why none is due. A ! marks one that is not as promised.\n\n"
}

// describeServer names the server, in its own words if it has any.
func (r *Report) describeServer() string {
	for _, rev := range slices.Backward(r.Revisions) {
		if name := rawjson.Text(rawjson.Find(rev.ServerInfo, "name")); name != "" {
			return fmt.Sprintf("%s (%s)", strings.TrimSpace(name+" "+rawjson.Text(rawjson.Find(rev.ServerInfo, "version"))), r.Target)
		}
	}
	return r.Target
}

// Matrix returns rows of cells: a heading, then a row for each method, with a
// column for each revision. A cell may hold a server's text, not escaped.
func (r *Report) Matrix() (rows [][]string) {
	add := func(label string, cell func(Revision) string) {
		row := []string{label}
		for _, rev := range r.Revisions {
			row = append(row, cmp.Or(cell(rev), "-"))
		}
		rows = append(rows, row)
	}
	add("revision", func(rev Revision) string { return string(rev.Revision) })
	add("negotiated", Revision.negotiated)
	asked := func(list features.List) bool {
		return slices.ContainsFunc(r.Revisions, func(rev Revision) bool { return rev.method(list.Method).Method != "" })
	}
	for _, method := range methods(asked) {
		add(method, func(rev Revision) string { return rev.method(method).cell() })
	}
	add("bytes of tools/list", func(rev Revision) string {
		if m := rev.method(tables.MethodListTools); m.Bytes > 0 {
			return strconv.Itoa(m.Bytes)
		}
		return ""
	})
	return rows
}

func (r Revision) negotiated() string {
	switch {
	case r.Outcome == Spoken:
		return string(r.Revision)
	case r.Outcome == Declined && len(r.Offered) > 0:
		return fmt.Sprintf("offers %.20s", slices.Max(r.Offered))
	}
	return string(r.Outcome)
}

// method returns the zero Method for one that was not asked.
func (r Revision) method(name string) Method {
	if i := slices.IndexFunc(r.Methods, func(m Method) bool { return m.Method == name }); i >= 0 {
		return r.Methods[i]
	}
	return Method{}
}

func (m Method) cell() string {
	if m.Method == "" {
		return ""
	}
	text := m.answerText()
	if m.Promise != Promised && m.Promise != Opening {
		text += " (" + string(m.Promise) + ")"
	}
	if !m.asPromised() {
		text += " !"
	}
	return text
}

func (m Method) answerText() string {
	switch {
	case m.Answer == Result && m.Items != nil:
		return fmt.Sprintf("%d listed", *m.Items)
	case m.Answer == Result:
		return "ok"
	case m.Code != nil:
		return strconv.FormatInt(*m.Code, 10)
	case m.HTTPStatus != 0:
		return fmt.Sprintf("HTTP %d", m.HTTPStatus)
	case m.Answer == Refusal:
		return "error"
	}
	return "no answer"
}
