package contract

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/mcpwire/mcpwire/contract/internal/subset"
	"github.com/mcpwire/mcpwire/internal/contractfile"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

func (e *entryPair) compareSchemas(side Side) {
	e.side = side
	pointer := "/" + side.member()
	old, new := e.old.Find(side.member()), e.new.Find(side.member())
	isSchema := func(member jsonfile.Value) bool { return contractfile.IsSpellingOf(member, side.member()) }
	switch {
	case !old.Exists() && slices.ContainsFunc(e.old.Children(), isSchema):
		e.report(Undecided, RuleSchemaChanged, pointer, "was not compared, for the old tool spells %q otherwise: save the contract with the protocol's names", side.member())
		return
	case reflect.DeepEqual(old.Plain(), new.Plain()):
		return
	case side == SideOutput && !new.Exists():
		e.report(Breaking, RuleOutputSchemaRemoved, pointer, "no longer promises structured content")
		return
	case side == SideOutput && !old.Exists():
		e.report(Safe, RuleOutputSchemaAdded, pointer, "now promises structured content")
		return
	}
	before, oldErr := compileSchema("old", old)
	after, newErr := compileSchema("new", new)
	for _, err := range []error{oldErr, newErr} {
		if err != nil {
			e.report(Undecided, RuleSchemaChanged, pointer, "%v", err)
			return
		}
	}
	first := len(e.changes)
	removed := e.compareAnnotations(before, after)
	writer, reader, rule, lead := before, after, RuleInputNarrowed, "arguments that were valid are now refused"
	if side == SideOutput {
		writer, reader, rule, lead = after, before, RuleOutputWidened, "it may now send what the old schema refuses"
	}
	result := subset.Compare(writer.Schema, reader.Schema, e.budget)
	for _, b := range result.Breaks {
		if i, isRemoved := removed[jsonptr.Join(b.Path)]; isRemoved && b.IsClosed {
			e.changes[i].Witness = b.Witness // one cause is one change
		} else {
			e.report(Breaking, rule, pointer+b.Pointer, "%s: %s", lead, b.Fault).Witness = b.Witness
		}
	}
	if result.Breaks != nil || result.Doubt != "" { // nothing shows that losing these members is harmless
		kept := slices.DeleteFunc(e.changes[first:], func(c Change) bool { return c.Rule == RuleMemberRemoved })
		e.changes = e.changes[:first+len(kept)]
	}
	found := e.changes[first:]
	switch {
	case result.Doubt != "" && result.Breaks != nil:
		e.report(Undecided, RuleSchemaChanged, pointer, "may break in more ways: %s", result.Doubt)
	case result.Doubt != "":
		e.report(Undecided, RuleSchemaChanged, pointer, "neither a proof nor a witness was found: %s", result.Doubt)
	case slices.ContainsFunc(found, func(c Change) bool { return c.Verdict != Safe }):
	case result.IsSame && len(found) > 0:
	case result.IsSame:
		e.report(Safe, RuleSchemaChanged, pointer, "is spelled otherwise, and accepts the same values")
	case side == SideInput:
		e.report(Safe, RuleSchemaChanged, pointer, "still accepts all arguments that it did")
	default:
		e.report(Safe, RuleSchemaChanged, pointer, "sends only what the old schema accepts")
	}
}

// A schema is compiled, for what it means, and as written, for its annotations.
type schema struct {
	*subset.Schema
	json jsonfile.Value
}

func compileSchema(version string, source jsonfile.Value) (schema, error) {
	if !source.Exists() {
		return schema{}, errors.New("the " + version + " tool has no such schema")
	}
	compiled, err := subset.Compile(source.Source())
	if err != nil {
		return schema{}, fmt.Errorf("the %s schema cannot be compared: %w", version, err)
	}
	return schema{compiled, source}, nil
}
