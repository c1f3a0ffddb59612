package contract

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/contract/internal/hosts"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
	"github.com/mcpwire/mcpwire/schema/validate"
	"github.com/mcpwire/mcpwire/tables"
)

// A Severity says how bad a finding is.
type Severity string

const (
	// SeverityError is for what the protocol forbids, or a host's maker says that it refuses.
	SeverityError Severity = "error"
	// SeverityWarning is for what the protocol advises against, what a host alters,
	// and what is known only at second hand.
	SeverityWarning Severity = "warning"
)

// The rules of [Lint] for entries other than tools. Its other rules are each
// [validate.ToolRule], and the constructs of the manual's table of hosts.
const (
	RuleDefinition  Rule = "definition"
	RuleDuplicate   Rule = "duplicate"
	RulePartialList Rule = "partial-list"
)

// A Finding is one cause of trouble in a contract. Its pointer and message may
// hold a server's text: print them through [Finding.String], or escape them.
type Finding struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule"`
	// Host has the hosts that mind, between commas. It is empty for a rule of the protocol.
	Host string `json:"host"`
	// Pointer starts at the root of the file.
	Pointer string `json:"pointer"`
	// Message names the entry, the hosts and the rewrite.
	Message string `json:"message"`
}

// String returns the finding on one line that is safe to print.
func (f Finding) String() string {
	text := f.Message
	if f.Pointer != "" {
		text = f.Pointer + ": " + text
	}
	return peertext.Printable(fmt.Sprintf("%s:%d: %s: %s [%s]", f.File, f.Line, f.Severity, text, f.Rule))
}

// LintOptions say for whom a contract is meant.
type LintOptions struct {
	// Hosts are some of [Hosts]. "all", the default, is every host but the strict modes.
	Hosts []string
	// Revision is the one whose rules apply. The default is the latest.
	Revision eras.Revision
	// Server is the name that users give the server, which some hosts count in
	// the length of a tool's name. The default is a name of one character.
	Server string
}

// Validate refuses an unknown host or revision.
func (o LintOptions) Validate() error {
	_, badHost := hosts.Select(o.Hosts)
	_, badRevision := eras.Parse(string(cmp.Or(o.Revision, eras.Latest())))
	return errors.Join(badHost, badRevision)
}

// Hosts returns the names of the hosts, and of their strict modes, that [Lint] knows.
func Hosts() []string { return hosts.Names() }

// Lint returns, in the file's order, what the protocol or a host will not take.
// The error is for an unknown host or revision, or a list past a limit of package validate.
func Lint(c *Contract, opts LintOptions) ([]Finding, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	selected, _ := hosts.Select(opts.Hosts)
	l := &linter{file: c.file, revision: cmp.Or(opts.Revision, eras.Latest())}
	if c.IsPartial() {
		l.report(c.file.NextCursor.At(), SeverityWarning, RulePartialList, "", "the list has more pages, which are not checked")
	}
	if err := l.checkTools(); err != nil {
		return nil, err
	}
	validator := validate.New(tables.Core())
	for _, kind := range []contractfile.Kind{contractfile.Prompt, contractfile.Resource, contractfile.Template} {
		l.checkOthers(kind, validator)
	}
	l.checkHosts(selected, cmp.Or(opts.Server, "s"))
	slices.SortStableFunc(l.findings, func(a, b placedFinding) int { return cmp.Or(a.Line-b.Line, a.column-b.column) })
	findings := make([]Finding, len(l.findings))
	for i, f := range l.findings {
		findings[i] = f.Finding
	}
	return findings, nil
}

type linter struct {
	file     *contractfile.File
	revision eras.Revision
	findings []placedFinding
}

type placedFinding struct {
	Finding
	column int
}

func (l *linter) report(at jsonfile.Pos, severity Severity, rule Rule, host, message string) {
	l.findings = append(l.findings, placedFinding{Finding{at.File, at.Line, severity, rule, host, at.Pointer, message}, at.Column})
}

func subject(kind contractfile.Kind, entry jsonfile.Value) string {
	if key := entry.Find(kind.Key()); key.Kind() == jsonfile.String {
		return string(kind) + " " + peertext.Quote(key.Text()) + ": "
	}
	return "a " + string(kind) + ": "
}

func (l *linter) checkTools() error {
	list := l.file.Lists[contractfile.Tool]
	if !list.Exists() {
		return nil
	}
	faults, err := validate.Tools(l.revision, list.Source())
	if err != nil {
		return list.At().Errorf("%w", err)
	}
	for _, fault := range faults {
		severity := SeverityError
		if fault.Rule.Advisory() {
			severity = SeverityWarning
		}
		tool := list.Find(strconv.Itoa(fault.Index))
		l.report(list.At(jsonptr.Split(fault.Pointer)...), severity, Rule(fault.Rule), "", subject(contractfile.Tool, tool)+fault.Message)
	}
	return nil
}

func (l *linter) checkOthers(kind contractfile.Kind, validator *validate.Validator) {
	lines := map[string]int{}
	for _, entry := range l.file.Entries(kind) {
		err := validator.Value(l.revision, kind.Definition(), entry.Source())
		if invalid, ok := errors.AsType[*validate.Error](err); ok {
			for _, fault := range invalid.Faults {
				l.report(entry.At(jsonptr.Split(fault.Pointer)...), SeverityError, RuleDefinition, "", subject(kind, entry)+fault.Message)
			}
		} else if err != nil {
			l.report(entry.At(), SeverityWarning, RuleDefinition, "", subject(kind, entry)+err.Error())
		}
		key := entry.Find(kind.Key())
		if first, taken := lines[key.Text()]; taken && key.Exists() {
			l.report(key.At(), SeverityWarning, RuleDuplicate, "", subject(kind, entry)+fmt.Sprintf("should be unique, but is also on line %d", first))
		} else if key.Exists() {
			lines[key.Text()] = key.At().Line
		}
	}
}

// checkHosts folds in what the protocol has to say of the same place, so that one cause is one finding.
func (l *linter) checkHosts(selected []string, server string) {
	byPointer := map[string]int{}
	for i, f := range l.findings {
		if f.Rule != Rule(validate.RuleDuplicateName) {
			byPointer[f.Pointer] = i
		}
	}
	for _, found := range hosts.Check(l.file.Lists[contractfile.Tool], selected, server) {
		severity, at := SeverityWarning, found.Place.At()
		if found.IsCertain {
			severity = SeverityError
		}
		host, message := strings.Join(found.Hosts, ","), found.Message
		if i, isKnown := byPointer[at.Pointer]; isKnown {
			f := &l.findings[i]
			f.Host, f.Message = host, f.Message+"; "+message
			if found.IsCertain {
				f.Severity = severity
			}
			continue
		}
		if found.Tool.Exists() {
			message = subject(contractfile.Tool, found.Tool) + message
		}
		l.report(at, severity, Rule(found.Construct), host, message)
	}
}
