package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/diff"
)

// A Difference is one thing that two revisions disagree on.
type Difference struct {
	// Subject is "method", "error", "type", "member", "arm" or "value".
	Subject string `json:"subject"`
	// Name is as on the wire and in the schemas: "Tool.title".
	Name string `json:"name"`
	// From and To describe it in each revision. One is empty if that revision lacks it.
	From string `json:"from"`
	To   string `json:"to"`
}

// String returns one line that starts with +, - or ~.
func (d Difference) String() string {
	switch {
	case d.From == "":
		return fmt.Sprintf("+ %s %s: %s", d.Subject, d.Name, d.To)
	case d.To == "":
		return fmt.Sprintf("- %s %s: %s", d.Subject, d.Name, d.From)
	}
	return fmt.Sprintf("~ %s %s: %s -> %s", d.Subject, d.Name, d.From, d.To)
}

// Diff lists what changed between two revisions, methods first. Of c it uses
// Schemas and Facts. It works on a revision that cannot be generated yet for
// want of facts. Either may be "draft", for the specification's folder of that name.
func Diff(c Config, from, to string) ([]Difference, error) {
	inputs, err := read(c, from, to)
	if err != nil {
		return nil, namingDraft(err)
	}
	from, to = dated(from), dated(to)
	for _, revision := range []string{from, to} {
		if known := inputs.Revisions(); !slices.Contains(known, revision) {
			return nil, namingDraft(fmt.Errorf("%w %q; want one of %s", ErrUnknownRevision, revision, strings.Join(known, ", ")))
		}
	}
	changes, err := diff.Revisions(inputs, from, to)
	differences := make([]Difference, len(changes))
	for i, change := range changes {
		differences[i] = Difference(change)
	}
	return differences, namingDraft(err)
}
