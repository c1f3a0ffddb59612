package mcptypes

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/mcpwire/mcpwire/codec"
)

// block turns a block that the revision lacks into text. T must be able to hold one.
func block[T codec.Value](d *downgrader, pointer string, b T) T {
	var text *TextContent
	switch b := codec.Value(b).(type) {
	case *AudioContent:
		if b != nil && !d.has(b) {
			text = &TextContent{Text: "[audio of type " + b.MIMEType + " was left out]", Annotations: b.Annotations, Meta: b.Meta}
			d.note(pointer, "replaced audio with a note in text")
		}
	case *ResourceLink:
		if b != nil && !d.has(b) {
			text = &TextContent{Text: b.Name + " <" + b.URI + ">", Annotations: b.Annotations, Meta: b.Meta}
			if b.Description != nil {
				text.Text += ": " + *b.Description
			}
			d.note(pointer, "wrote a resource link as text")
		}
	case *UnknownArm:
		if b != nil {
			text = &TextContent{Text: compact(b.Raw)}
			d.note(pointer, "wrote a block of an unknown kind as text")
		}
	}
	if text == nil {
		return b
	}
	return codec.Value(text).(T)
}

func (d *downgrader) contentBlock(pointer string, b ContentBlock) ContentBlock {
	return block(d, pointer, b)
}

func (d *downgrader) promptMessage(pointer string, m PromptMessage) PromptMessage {
	m.Content = block(d, pointer+"/content", m.Content)
	return m
}

func (d *downgrader) toolOutput(pointer string, content []ContentBlock, structured json.RawMessage) ([]ContentBlock, json.RawMessage) {
	content = each(pointer+"/content", content, d.contentBlock)
	value := bytes.TrimSpace(structured)
	if len(value) == 0 || !d.losesStructured(value[0] == '{', len(content) == 0) {
		return content, structured
	}
	if !json.Valid(structured) {
		return content, structured // for the encoder to report
	}
	text := compact(structured)
	repeats := func(b ContentBlock) bool {
		t, _ := b.(*TextContent)
		return t != nil && compact([]byte(t.Text)) == text
	}
	if slices.ContainsFunc(content, repeats) {
		d.note(pointer+"/structuredContent", "dropped structured content that the text repeats")
		return content, nil
	}
	d.note(pointer+"/structuredContent", "wrote structured content as text")
	return append(content, &TextContent{Text: text}), nil
}

// losesStructured asks the codec what the revision does with structured content.
func (d *downgrader) losesStructured(isObject, contentIsEmpty bool) bool {
	if isObject && !contentIsEmpty && d.rev.Known() {
		return false // the usual case: every revision either takes it, or has the content instead
	}
	sample := "[]"
	if isObject {
		sample = "{}"
	}
	written, err := codec.Marshal(d.rev, &CallToolResult{StructuredContent: json.RawMessage(sample)})
	leftOut := !bytes.Contains(written, []byte("structuredContent"))
	return err != nil || leftOut && (!isObject || contentIsEmpty)
}

func (d *downgrader) tool(pointer string, t Tool) Tool {
	if len(t.OutputSchema) > 0 && !d.accepts(&Tool{InputSchema: json.RawMessage(`{"type":"object"}`), OutputSchema: t.OutputSchema}) {
		t.OutputSchema = nil
		d.note(pointer+"/outputSchema", "dropped an output schema that the revision refuses")
	}
	return t
}

// compact returns JSON without its white space, and other text as it is.
func compact(text []byte) string {
	var b bytes.Buffer
	if json.Compact(&b, text) != nil {
		return string(text)
	}
	return b.String()
}
