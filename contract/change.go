package contract

import (
	"encoding/json"
	"fmt"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

// A Verdict says what a change does to the clients of the old contract.
type Verdict string

// The verdicts.
const (
	Breaking  Verdict = "breaking"
	Undecided Verdict = "undecided" // there is no proof either way
	Safe      Verdict = "safe"
)

// A Side is one of a tool's schemas.
type Side string

// The sides.
const (
	SideInput  Side = "input"
	SideOutput Side = "output"
)

func (s Side) member() string { return string(s) + "Schema" }

// The rules of [Compare].
const (
	RuleRemoved             Rule = "removed"
	RuleAdded               Rule = "added"
	RuleInputNarrowed       Rule = "input-narrowed"
	RuleOutputWidened       Rule = "output-widened"
	RuleSchemaChanged       Rule = "schema-changed"
	RuleArgumentRemoved     Rule = "argument-removed"
	RuleArgumentRequired    Rule = "argument-required"
	RuleArgumentChanged     Rule = "argument-changed"
	RuleMemberRemoved       Rule = "member-removed"
	RuleOutputSchemaRemoved Rule = "output-schema-removed"
	RuleOutputSchemaAdded   Rule = "output-schema-added"
	RuleDefaultChanged      Rule = "default-changed"
	RuleFormatChanged       Rule = "format-changed"
	RuleEncodingChanged     Rule = "encoding-changed"
	RuleNullableChanged     Rule = "nullable-changed"
	RuleHeaderChanged       Rule = "header-changed"
	RuleHintChanged         Rule = "hint-changed"
	RuleTaskSupportChanged  Rule = "task-support-changed"
	RuleMIMETypeChanged     Rule = "mime-type-changed"
	RuleDescriptionChanged  Rule = "description-changed"
	RuleUnusedAcceptance    Rule = "unused-acceptance"
)

// A Change is one difference between two contracts. Its name, pointer and message
// may hold a server's text: print them through [Change.String], or escape them.
type Change struct {
	Kind Kind `json:"kind"`
	// Name is a resource's URI, a template's URI template, or else the entry's name.
	Name string `json:"name"`
	// Side is empty unless the change is in a schema.
	Side    Side    `json:"side,omitempty"`
	Verdict Verdict `json:"verdict"`
	Rule    Rule    `json:"rule"`
	// Pointer starts at the entry, so it holds when the list is reordered. It leads
	// into the old entry for what is gone and for an output that is refused.
	Pointer string `json:"pointer"`
	Message string `json:"message"`
	// Witness is whole arguments that only the old schema accepts, or whole
	// structured content that only the new one does.
	Witness json.RawMessage `json:"witness,omitempty"`
	// Accepted is set by [Acceptances.Apply].
	Accepted bool `json:"accepted,omitempty"`

	// File and Line are the nearest place in the new contract, or else in the old one.
	File string `json:"-"`
	Line int    `json:"-"`
}

// String returns the change on one line that is safe to print.
func (c Change) String() string {
	return peertext.Printable(fmt.Sprintf("%s:%d: %s: %s [%s]", c.File, c.Line, c.Verdict, c.Describe(), c.Rule))
}

// Describe returns the entry, the pointer, the message and the start of the witness.
func (c Change) Describe() string {
	text := string(c.Kind) + " " + peertext.Quote(c.Name)
	if c.Pointer != "" {
		text += " at " + c.Pointer
	}
	text += ": " + c.Message
	if c.Witness != nil {
		text += "; witness: " + peertext.Shorten(string(c.Witness), 300)
	}
	return text
}
