// Package findings prints what check, probe, lint and breaking find: as text, as
// JSON Lines, as GitHub annotations or as SARIF.
package findings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/english"
)

// A Format is a way to print findings.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github"
	SARIF  Format = "sarif"
)

// Formats returns every format, the default first.
func Formats() []Format { return []Format{Text, JSON, GitHub, SARIF} }

// SeverityNote is for what is listed, but fails nothing.
const SeverityNote check.Severity = "note"

// A Finding is one thing at one place. Without a line, its File need not name a
// file: it may be any subject, such as a server.
type Finding struct {
	check.Finding
	// Label, if set, is the word that text has in place of the severity.
	Label string
	// Record, if set, is the value that JSON has in place of the embedded finding.
	Record any
}

// inFile reports whether a tool could open the finding's place.
func (f Finding) inFile() bool { return f.Line > 0 && f.File != "<stdin>" }

// detail is the message for the formats that give the file and line apart.
func (f Finding) detail() string {
	text := f.Message
	if f.Pointer != "" {
		text = f.Pointer + ": " + text
	}
	switch {
	case f.inFile():
		return text
	case f.Line > 0:
		return fmt.Sprintf("%s:%d: %s", f.File, f.Line, text)
	}
	return f.File + ": " + text
}

// A Printer prints findings and counts them. All but SARIF are printed as they come.
type Printer struct {
	out      io.Writer
	format   Format
	coloured bool
	counts   map[check.Severity]int
	results  []sarifResult
	err      error // the first failure to write
}

// NewPrinter returns a printer that writes to out, in colour if that is a terminal.
func NewPrinter(out io.Writer, format Format) *Printer {
	return &Printer{out: out, format: format, coloured: wantsColour(out), counts: map[check.Severity]int{}}
}

func wantsColour(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// Print prints a finding that has no label or record of its own.
func (p *Printer) Print(f check.Finding) { p.Add(Finding{Finding: f}) }

// Add prints a finding.
func (p *Printer) Add(f Finding) {
	p.counts[f.Severity]++
	switch p.format {
	case Text:
		p.writeLine(p.text(f))
	case GitHub:
		p.writeLine(annotation(f))
	case SARIF:
		p.results = append(p.results, newSARIFResult(f))
	case JSON:
		if f.Record == nil {
			f.Record = f.Finding
		}
		p.writeJSON(f.Record, "")
	}
}

func (p *Printer) text(f Finding) string {
	const red, yellow, bold, plain = "\x1b[1;31m", "\x1b[1;33m", "\x1b[1m", "\x1b[0m"
	colour := bold
	switch f.Severity {
	case check.SeverityError:
		colour = red
	case check.SeverityWarning:
		colour = yellow
	}
	if f.Label != "" {
		f.Severity = check.Severity(f.Label)
	}
	if word := string(f.Severity); p.coloured {
		return strings.Replace(f.String(), ": "+word+":", ": "+colour+word+plain+":", 1)
	}
	return f.String()
}

func (p *Printer) writeLine(line string) {
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.out, line)
	}
}

func (p *Printer) writeJSON(value any, indent string) {
	if p.err == nil {
		encoder := json.NewEncoder(p.out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", indent)
		p.err = encoder.Encode(value)
	}
}

// Tally returns text such as "1 error and 0 warnings".
func (p *Printer) Tally() string {
	return english.Count(p.counts[check.SeverityError], "error") + " and " + english.Count(p.counts[check.SeverityWarning], "warning")
}

// Finish ends the output, with the summary in the formats that people read. It
// fails if writing did, if there was an error, or if strict and there was a warning.
func (p *Printer) Finish(summary string, strict bool) error {
	switch p.format {
	case Text, GitHub:
		p.writeLine(summary)
	case SARIF:
		p.writeJSON(newSARIFLog(p.results), "  ")
	}
	switch {
	case p.err != nil:
		return p.err
	case p.counts[check.SeverityError] > 0:
		return errors.New("failed")
	case p.counts[check.SeverityWarning] > 0 && strict:
		return errors.New("failed on warnings, as -strict asks")
	}
	return nil
}
