package emitrows

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/output"
)

// Markdown returns the manual's page of methods, removals and error codes.
func Markdown(mx *matrix.Matrix) []byte {
	p := &page{matrix: mx}
	fmt.Fprintf(p, "<!-- %s -->\n\n# Methods\n\n", output.Header)
	p.WriteString("Every method in every revision, as package `tables` has it. " +
		"A sender that never sends a method is left out here; its rows have the status `not-yet`.\n")
	p.statuses()
	p.shapes()
	p.removals()
	p.deprecations()
	p.errorCodes()
	return p.Bytes()
}

type page struct {
	bytes.Buffer
	matrix *matrix.Matrix
}

// section prints a heading and a table, unless the table has no rows.
func (p *page) section(heading, intro string, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(p, "\n## %s\n\n", heading)
	if intro != "" {
		p.WriteString(intro + "\n\n")
	}
	for _, row := range slices.Concat([][]string{columns, slices.Repeat([]string{"---"}, len(columns))}, rows) {
		p.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
}

var escaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "*", `\*`, "_", `\_`, "[", `\[`, "`", "\\`")

// escapeText keeps text as text, in one table cell.
func escapeText(text string) string { return escaper.Replace(strings.Join(strings.Fields(text), " ")) }

func code(text string) string {
	if strings.ContainsAny(text, "`|\r\n") {
		return escapeText(text)
	}
	return "`" + text + "`"
}

func (p *page) statuses() {
	var rows [][]string
	for _, m := range p.matrix.Methods {
		for _, sender := range senders {
			row, sends := []string{code(m.Method), string(sender)}, false
			for _, c := range m.Cells {
				if c.Sender != sender {
					continue
				}
				text := string(c.Status)
				if c.Live() && c.Kind == matrix.InputRequest {
					text += ", as an input request"
				}
				row, sends = append(row, text), sends || c.Live()
			}
			if sends {
				rows = append(rows, row)
			}
		}
	}
	p.section("Status", "", append([]string{"Method", "Sender"}, p.matrix.Revisions...), rows)
}

func (p *page) shapes() {
	var rows [][]string
	for _, m := range p.matrix.Methods {
		rows = append(rows, []string{
			code(m.Method), code(m.GoName), code(m.Params),
			p.entriesByRevision(m, resultsOf), p.entriesByRevision(m, capabilityOf), p.entriesByRevision(m, traitsOf),
		})
	}
	p.section("Params, results and capabilities",
		"The first result is the ordinary one. An entry with no revisions holds wherever the method is live.",
		[]string{"Method", "Descriptor", "Params", "Results", "Capability", "Traits"}, rows)
}

// entriesByRevision lists what a method's live cells have, and says when for what is not in all of them.
func (p *page) entriesByRevision(m *matrix.Method, entriesOf func(matrix.Cell) []string) string {
	var entries, live []string
	when := map[string][]string{}
	for _, c := range m.Cells {
		if !c.Live() {
			continue
		}
		live = slices.Compact(append(live, c.Revision))
		for _, entry := range entriesOf(c) {
			if when[entry] == nil {
				entries = append(entries, entry)
			}
			when[entry] = slices.Compact(append(when[entry], c.Revision))
		}
	}
	for i, entry := range entries {
		if !slices.Equal(when[entry], live) {
			entries[i] += " (" + run[string]{revisions: when[entry]}.span(p.matrix) + ")"
		}
	}
	return strings.Join(entries, ", ")
}

func resultsOf(c matrix.Cell) (entries []string) {
	for _, r := range c.Results {
		entries = append(entries, code(r.Type))
	}
	return entries
}

func capabilityOf(c matrix.Cell) []string {
	if c.Capability.Path == "" {
		return nil
	}
	return []string{string(c.Capability.Owner) + "'s " + code(c.Capability.Path)}
}

func traitsOf(c matrix.Cell) (entries []string) {
	if c.Paged {
		entries = append(entries, "paged")
	}
	if c.Cacheable {
		entries = append(entries, "cacheable")
	}
	if c.NameFrom != "" {
		entries = append(entries, "name header from "+code(c.NameFrom))
	}
	return entries
}

func (p *page) removals() {
	var rows [][]string
	for _, m := range p.matrix.Methods {
		for _, c := range m.Cells {
			if c.Status == matrix.Removed && c.Since == c.Revision {
				rows = append(rows, []string{code(m.Method), string(c.Sender), c.Since, escapeText(c.Reason), escapeText(c.Replacement)})
			}
		}
	}
	p.section("Removals", "`tables.Keep` revives a method that the client sent.",
		[]string{"Method", "Sender", "Removed in", "Reason", "Replacement"}, rows)
}

func (p *page) deprecations() {
	var rows [][]string
	for _, d := range p.matrix.Deprecations {
		rows = append(rows, []string{escapeText(d.Feature), d.Since, escapeText(d.Advice)})
	}
	p.section("Deprecations", "These features still work.", []string{"Feature", "Since", "Advice"}, rows)
}

func (p *page) errorCodes() {
	var rows [][]string
	for _, e := range p.matrix.Errors {
		row := slices.Concat([]string{code(codeConstant(e)), escapeText(e.Meaning)}, make([]string, len(p.matrix.Revisions)))
		for _, c := range e.Codes {
			row[2+slices.Index(p.matrix.Revisions, c.Revision)] = strconv.FormatInt(c.Code, 10)
		}
		rows = append(rows, row)
	}
	p.section("Error codes", "", append([]string{"Constant", "Meaning"}, p.matrix.Revisions...), rows)

	rows = nil
	for _, r := range p.matrix.Reserved {
		rows = append(rows, []string{r.Revision, strconv.FormatInt(r.Min, 10), strconv.FormatInt(r.Max, 10)})
	}
	p.section("Reserved codes", "In these ranges only the revision's own codes may be sent.", []string{"Revision", "From", "To"}, rows)
}
