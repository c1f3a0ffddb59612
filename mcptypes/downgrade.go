package mcptypes

import (
	"reflect"
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
)

// A Change is one thing that [Downgrade] altered.
type Change struct {
	Pointer string // the JSON pointer of the value in the original
	What    string
}

// String is safe to print, though the pointer may hold a peer's text.
func (c Change) String() string {
	if c.Pointer == "" {
		return "at the top level: " + c.What
	}
	quoted := strconv.Quote(c.Pointer)
	return "at " + quoted[1:len(quoted)-1] + ": " + c.What
}

// Downgrade returns a copy of v that rev can carry, and what it changed:
//
//   - Audio, a resource link or an [UnknownArm] that rev lacks becomes text.
//   - Structured content that rev refuses becomes text, unless the content has
//     that text already. So does any that rev would leave out of an otherwise
//     empty result.
//   - An output schema that rev refuses is dropped.
//   - Where rev allows one block to a sampling message, a message of several
//     is split, and a result of several texts is joined.
//   - A titled choice in a form takes its older shape, and a URL elicitation
//     is given the id that rev demands.
//
// What has no faithful substitute, such as tools for sampling, stays, and
// encoding still fails for it. A block can become text only if T can hold a
// [*TextContent].
//
// The copy shares what it did not change with v, and v is never modified.
func Downgrade[T codec.Value](rev eras.Revision, v T) (T, []Change) {
	original := reflect.ValueOf(v)
	if original.Kind() != reflect.Pointer || original.IsNil() {
		return v, nil
	}
	copied := reflect.New(original.Type().Elem())
	copied.Elem().Set(original.Elem())
	result := copied.Interface().(T)

	d := &downgrader{rev: rev}
	if _, canBeText := codec.Value(new(TextContent)).(T); canBeText {
		result = block(d, "", result)
	}
	d.rewrite(result)
	return result, d.changes
}

// A downgrader rewrites structs that are already copies. Each of its methods
// copies whatever it changes below that.
type downgrader struct {
	rev     eras.Revision
	changes []Change
}

func (d *downgrader) note(pointer, what string) {
	d.changes = append(d.changes, Change{pointer, what})
}

func (d *downgrader) has(v codec.Value) bool { return v.WireType().In(d.rev) }

func (d *downgrader) accepts(v codec.Value) bool {
	_, err := codec.Marshal(d.rev, v)
	return err == nil
}

func (d *downgrader) rewrite(v codec.Value) {
	switch v := v.(type) {
	case *CallToolResult:
		v.Content, v.StructuredContent = d.toolOutput("", v.Content, v.StructuredContent)
	case *ToolResultContent:
		v.Content, v.StructuredContent = d.toolOutput("", v.Content, v.StructuredContent)
	case *GetPromptResult:
		v.Messages = each("/messages", v.Messages, d.promptMessage)
	case *PromptMessage:
		*v = d.promptMessage("", *v)
	case *ListToolsResult:
		v.Tools = each("/tools", v.Tools, d.tool)
	case *Tool:
		*v = d.tool("", *v)
	case *SamplingMessage:
		v.Content = d.samplingContent("/content", v.Content)
	case *CreateMessageResult:
		v.Content = d.joinTexts("/content", d.samplingContent("/content", v.Content))
	case *CreateMessageRequestParams:
		*v = d.samplingParams("", *v)
	case *ElicitRequestFormParams:
		d.form(v)
	case *ElicitRequestURLParams:
		d.elicitationID(v)
	case *CreateMessageRequest:
		v.Params = d.samplingParams("/params", v.Params)
	case *InputRequiredResult:
		v.InputRequests = d.inputRequests("/inputRequests", v.InputRequests)
	case *InputRequests:
		*v = d.inputRequests("", *v)
	case *genrt.Box[ContentBlock]:
		v.Value, d.changes = Downgrade(d.rev, v.Value)
	case *genrt.Box[SamplingMessageContentBlock]:
		v.Value, d.changes = Downgrade(d.rev, v.Value)
	case *genrt.Box[ElicitRequestParams]:
		v.Value, d.changes = Downgrade(d.rev, v.Value)
	}
}

// each returns a new list of the rewritten items.
func each[T any](pointer string, list []T, rewrite func(pointer string, item T) T) []T {
	if list == nil {
		return nil
	}
	out := make([]T, len(list))
	for i, item := range list {
		out[i] = rewrite(pointer+"/"+strconv.Itoa(i), item)
	}
	return out
}
