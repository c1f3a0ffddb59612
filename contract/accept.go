package contract

import (
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// Acceptances are changes that are made on purpose. Their file is:
//
//	{"version": 1, "accepted": [
//	  {"kind": "tool", "name": "search", "rule": "removed", "reason": "replaced by find"}
//	]}
//
// An entry needs "kind", "name" and "rule", and may narrow itself with "side" and
// "pointer". The other members of a [Change] may stand in it too, and are ignored,
// so that a line of JSON output can be pasted in.
type Acceptances struct {
	entries []jsonfile.Value
}

// ParseAcceptances reads a file of accepted changes, which messages will call name.
// The error has a line for each fault.
func ParseAcceptances(name string, data []byte) (*Acceptances, error) {
	root, err := jsonfile.Read(name, data)
	if err != nil {
		return nil, err
	}
	list := root.Find("accepted")
	if !list.IsArray() {
		return nil, root.At().Errorf(`want {"version": 1, "accepted": [...]}`)
	}
	if version := root.Find("version"); string(version.Source()) != "1" {
		return nil, root.At("version").Errorf("want the version 1, which is all that this mcpwire reads")
	}
	faults := unknownMembers(root, "$schema", "version", "accepted")
	for _, entry := range list.Children() {
		if entry.Kind() != jsonfile.Object {
			faults = append(faults, entry.At().Errorf("want an object, found %s", entry.Kind()))
			continue
		}
		faults = append(faults, unknownMembers(entry, "kind", "name", "rule", "side", "pointer", "reason", "verdict", "message", "witness", "accepted")...)
		for _, member := range []string{"kind", "name", "rule", "side", "pointer"} {
			value, isOptional := entry.Find(member), member == "side" || member == "pointer"
			if value.Kind() != jsonfile.String && (value.Exists() || !isOptional) {
				faults = append(faults, entry.At(member).Errorf("want a string, found %s", value.Kind()))
			} else if member == "kind" && !slices.Contains(contractfile.Kinds(), contractfile.Kind(value.Text())) {
				faults = append(faults, value.At().Errorf("want tool, prompt, resource or template, found %s", peertext.Quote(value.Text())))
			}
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	return &Acceptances{list.Children()}, nil
}

func unknownMembers(object jsonfile.Value, known ...string) (faults []error) {
	for _, member := range object.Children() {
		if !slices.Contains(known, member.Name()) {
			faults = append(faults, member.At().Errorf("unknown member%s", english.DidYouMean(member.Name(), known)))
		}
	}
	return faults
}

// Apply returns the changes with Accepted set on each that an entry matches and
// that is not safe anyway. An entry that matches none could hide a later change,
// so it is added as an undecided one, with [RuleUnusedAcceptance].
func (a *Acceptances) Apply(changes []Change) []Change {
	applied := slices.Clone(changes)
	for _, entry := range a.entries {
		allows := func(member, text string) bool {
			return !entry.Find(member).Exists() || entry.Find(member).Text() == text
		}
		isUsed := false
		for i, c := range changes {
			if c.Verdict != Safe && allows("name", c.Name) && allows("kind", string(c.Kind)) && allows("rule", string(c.Rule)) &&
				allows("side", string(c.Side)) && allows("pointer", c.Pointer) {
				applied[i].Accepted, isUsed = true, true
			}
		}
		if at := entry.At(); !isUsed {
			applied = append(applied, Change{
				Kind: Kind(entry.Find("kind").Text()), Name: entry.Find("name").Text(), Verdict: Undecided, Rule: RuleUnusedAcceptance,
				Pointer: entry.Find("pointer").Text(), File: at.File, Line: at.Line,
				Message: "the entry that accepts " + peertext.Quote(entry.Find("rule").Text()) + " matches nothing: remove it",
			})
		}
	}
	return applied
}
