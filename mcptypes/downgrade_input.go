package mcptypes

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
)

func (d *downgrader) inputRequests(pointer string, requests InputRequests) InputRequests {
	requests = maps.Clone(requests)
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		if r, _ := requests[key].(*CreateMessageRequest); r != nil {
			requests[key] = &CreateMessageRequest{Params: d.samplingParams(pointer+jsonptr.Step(key)+"/params", r.Params), Extra: r.Extra}
		}
	}
	return requests
}

func (d *downgrader) samplingParams(pointer string, p CreateMessageRequestParams) CreateMessageRequestParams {
	p.Tools = each(pointer+"/tools", p.Tools, d.tool)
	messages := make([]SamplingMessage, 0, len(p.Messages))
	for i, m := range p.Messages {
		at := pointer + "/messages/" + strconv.Itoa(i) + "/content"
		m.Content = d.samplingContent(at, m.Content)
		if len(m.Content) == 1 || d.allowsContentList() {
			messages = append(messages, m)
			continue
		}
		d.note(at, "made a message of each block")
		for _, b := range m.Content {
			single := m
			single.Content = []SamplingMessageContentBlock{b}
			messages = append(messages, single)
		}
	}
	p.Messages = messages
	return p
}

// allowsContentList reports whether a sampling message may hold a list of content blocks.
func (d *downgrader) allowsContentList() bool { return d.accepts(&SamplingMessage{Role: RoleUser}) }

func (d *downgrader) samplingContent(pointer string, blocks []SamplingMessageContentBlock) []SamplingMessageContentBlock {
	return each(pointer, blocks, func(at string, b SamplingMessageContentBlock) SamplingMessageContentBlock {
		if len(blocks) == 1 {
			at = pointer // a single block is written bare
		}
		if result, _ := b.(*ToolResultContent); result != nil {
			copied := *result
			copied.Content, copied.StructuredContent = d.toolOutput(at, result.Content, result.StructuredContent)
			return &copied
		}
		return block(d, at, b)
	})
}

func (d *downgrader) joinTexts(pointer string, blocks []SamplingMessageContentBlock) []SamplingMessageContentBlock {
	if len(blocks) == 1 || d.allowsContentList() {
		return blocks
	}
	var texts []string
	for _, b := range blocks {
		text, _ := b.(*TextContent)
		if text == nil {
			return blocks
		}
		texts = append(texts, text.Text)
	}
	d.note(pointer, "joined the text blocks into one")
	return []SamplingMessageContentBlock{&TextContent{Text: strings.Join(texts, "\n")}}
}

func (d *downgrader) form(p *ElicitRequestFormParams) {
	fields := maps.Clone(p.RequestedSchema.Properties)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		titled, _ := fields[name].(*TitledSingleSelectEnumSchema)
		if titled == nil || d.has(titled) {
			continue
		}
		legacy := &LegacyTitledEnumSchema{Title: titled.Title, Description: titled.Description, Default: titled.Default, EnumNames: []string{}, Extra: titled.Extra}
		legacy.Extra.Delete("enum")
		legacy.Extra.Delete("enumNames")
		for _, option := range titled.OneOf {
			legacy.Enum, legacy.EnumNames = append(legacy.Enum, option.Const), append(legacy.EnumNames, option.Title)
		}
		fields[name] = legacy
		d.note("/requestedSchema/properties"+jsonptr.Step(name), "wrote a titled choice with enum and enumNames")
	}
	p.RequestedSchema.Properties = fields
}

func (d *downgrader) elicitationID(p *ElicitRequestURLParams) {
	if p.ElicitationID == nil && d.rev == eras.V20251125 {
		// The id has only to be unique; it guards nothing.
		p.ElicitationID = new(strconv.FormatUint(rand.Uint64(), 36) + strconv.FormatUint(rand.Uint64(), 36))
		d.note("/elicitationId", "made up the id that the revision demands")
	}
}
