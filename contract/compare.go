package contract

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/mcpwire/mcpwire/contract/internal/subset"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// Compare lists the changes from one contract to the next, in the order of the old one.
//
// An input breaks if arguments that the old schema accepted are now refused. An
// output breaks if the new schema allows what the old one refuses. Either comes with
// a witness that the validator has confirmed. Peers are taken to send only the
// members that their schema declares, so a new optional one is safe. A change is
// [Safe] only if that is proved, and [Undecided] if the proof would cost too much.
//
// The error has a line for each entry that has no name or repeats one, since
// such entries cannot be paired.
func Compare(before, after *Contract) ([]Change, error) {
	var faults []error
	for _, kind := range contractfile.Kinds() {
		faults = append(append(faults, before.file.CheckKeys(kind)...), after.file.CheckKeys(kind)...)
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	var changes []Change
	budget := new(subset.Budget)
	for _, kind := range contractfile.Kinds() {
		for old, new := range pairs(before.file.Lists[kind], after.file.Lists[kind], kind.Key()) {
			e := &entryPair{kind: kind, old: old, new: new, budget: budget}
			switch {
			case !new.Exists() && after.IsPartial():
				e.report(Undecided, RuleRemoved, "", "is not on the one page that the new contract has")
			case !new.Exists():
				e.report(Breaking, RuleRemoved, "", "is gone")
			case !old.Exists():
				e.report(Safe, RuleAdded, "", "is new")
			default:
				e.compare()
			}
			changes = append(changes, e.changes...)
		}
	}
	return changes, nil
}

// pairs yields the items of two arrays by their key. An item without a partner has the zero Value for one.
func pairs(old, new jsonfile.Value, key string) iter.Seq2[jsonfile.Value, jsonfile.Value] {
	return func(yield func(old, new jsonfile.Value) bool) {
		byKey, isOld := map[string]jsonfile.Value{}, map[string]bool{}
		for _, item := range new.Children() {
			byKey[item.Find(key).Text()] = item
		}
		for _, item := range old.Children() {
			name := item.Find(key).Text()
			isOld[name] = true
			if !yield(item, byKey[name]) {
				return
			}
		}
		for _, item := range new.Children() {
			if !isOld[item.Find(key).Text()] && !yield(jsonfile.Value{}, item) {
				return
			}
		}
	}
}

// An entryPair is one entry in two contracts, and the changes found in it.
type entryPair struct {
	kind     contractfile.Kind
	old, new jsonfile.Value
	side     Side           // of the schemas that are being compared
	budget   *subset.Budget // of all entries
	changes  []Change
}

// report adds a change. The result is valid until the next call.
func (e *entryPair) report(verdict Verdict, rule Rule, pointer, format string, args ...any) *Change {
	entry := e.new
	if !entry.Exists() {
		entry = e.old
	}
	at := entry.At(jsonptr.Split(pointer)...)
	e.changes = append(e.changes, Change{
		Kind: Kind(e.kind), Name: entry.Find(e.kind.Key()).Text(), Side: e.side, Verdict: verdict, Rule: rule,
		Pointer: pointer, Message: fmt.Sprintf(format, args...), File: at.File, Line: at.Line,
	})
	return &e.changes[len(e.changes)-1]
}

func (e *entryPair) compare() {
	for _, path := range [][]string{{"name"}, {"title"}, {"annotations", "title"}, {"description"}} {
		if e.old.Find(path...).Text() != e.new.Find(path...).Text() {
			e.report(Safe, RuleDescriptionChanged, jsonptr.Join(path), "has another %s", path[len(path)-1])
		}
	}
	switch e.kind {
	case contractfile.Tool:
		e.compareHints()
		e.compareTaskSupport()
		e.compareSchemas(SideInput)
		e.compareSchemas(SideOutput)
	case contractfile.Prompt:
		e.comparePromptArguments()
	default:
		e.compareMIMEType()
	}
}

func (e *entryPair) comparePromptArguments() {
	for old, new := range pairs(e.old.Find("arguments"), e.new.Find("arguments"), "name") {
		if !new.Exists() {
			e.report(Breaking, RuleArgumentRemoved, pointerWithin(e.old, old), "the argument %s is gone", peertext.Quote(old.Find("name").Text()))
			continue
		}
		name, pointer := peertext.Quote(new.Find("name").Text()), pointerWithin(e.new, new)
		switch was, is := old.Find("required").IsTrue(), new.Find("required").IsTrue(); {
		case is && !was:
			e.report(Breaking, RuleArgumentRequired, pointer, "the argument %s is now required", name)
		case !old.Exists():
			e.report(Safe, RuleArgumentChanged, pointer, "the argument %s is new, and optional", name)
		case was && !is:
			e.report(Safe, RuleArgumentChanged, pointer, "the argument %s is now optional", name)
		}
		if old.Exists() && (old.Find("description").Text() != new.Find("description").Text() || old.Find("title").Text() != new.Find("title").Text()) {
			e.report(Safe, RuleDescriptionChanged, pointer, "the argument %s is described otherwise", name)
		}
	}
}

func pointerWithin(entry, part jsonfile.Value) string {
	return part.At().Pointer[len(entry.At().Pointer):]
}

func boolOr(value jsonfile.Value, byDefault bool) bool {
	return value.IsTrue() || byDefault && !value.IsFalse()
}

// compareHints compares what the hints mean, so one that only spells out its default is no change.
func (e *entryPair) compareHints() {
	isReadOnly := func(tool jsonfile.Value) bool { return tool.Find("annotations", "readOnlyHint").IsTrue() }
	for _, hint := range []struct {
		name           string
		safe           bool // the default is the other value
		onlyForWriters bool
		lost, gained   string
	}{
		{"readOnlyHint", true, false, "is no longer read-only", "is now read-only"},
		{"destructiveHint", false, true, "may now be destructive", "is no longer destructive"},
		{"idempotentHint", true, true, "is no longer idempotent", "is now idempotent"},
		{"openWorldHint", false, false, "may now reach an open world", "no longer reaches an open world"},
	} {
		was, is := boolOr(e.old.Find("annotations", hint.name), !hint.safe), boolOr(e.new.Find("annotations", hint.name), !hint.safe)
		switch {
		case was == is, hint.onlyForWriters && (isReadOnly(e.old) || isReadOnly(e.new)):
		case is == hint.safe:
			e.report(Safe, RuleHintChanged, "/annotations/"+hint.name, "%s", hint.gained)
		default:
			e.report(Breaking, RuleHintChanged, "/annotations/"+hint.name, "%s, so an approval that was given may not hold", hint.lost)
		}
	}
}

func (e *entryPair) compareTaskSupport() {
	support := func(tool jsonfile.Value) string {
		return cmp.Or(tool.Find("execution", "taskSupport").Text(), "forbidden")
	}
	was, is, verdict := support(e.old), support(e.new), Breaking
	if is == "optional" {
		verdict = Safe
	}
	if was != is {
		e.report(verdict, RuleTaskSupportChanged, "/execution/taskSupport", "a call as a task was %s, and is now %s", peertext.Quote(was), peertext.Quote(is))
	}
}

func (e *entryPair) compareMIMEType() {
	switch was, is := e.old.Find("mimeType").Text(), e.new.Find("mimeType").Text(); {
	case was == is:
	case was == "":
		e.report(Safe, RuleMIMETypeChanged, "/mimeType", "now gives its media type, %s", peertext.Quote(is))
	default:
		e.report(Undecided, RuleMIMETypeChanged, "/mimeType", "no longer has the media type %s, on which a client may rely", peertext.Quote(was))
	}
}
