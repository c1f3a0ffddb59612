package mcptypes

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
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
	if len(value) == 0 || keptOutput()[outputCase{d.rev, value[0] == '{', len(content) == 0}] {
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

// An outputCase is all that decides what becomes of structured content.
type outputCase struct {
	rev                      eras.Revision
	isObject, contentIsEmpty bool
}

// losesStructured asks the codec what the revision does with structured content.
func (c outputCase) losesStructured() bool {
	sample := "[]"
	if c.isObject {
		sample = "{}"
	}
	written, err := codec.Marshal(c.rev, &CallToolResult{StructuredContent: json.RawMessage(sample)})
	leftOut := !bytes.Contains(written, []byte("structuredContent"))
	return err != nil || leftOut && (!c.isObject || c.contentIsEmpty)
}

// keptOutput returns the cases in which structured content stays, for asking the codec costs as much as a small result.
var keptOutput = sync.OnceValue(func() map[outputCase]bool {
	kept := map[outputCase]bool{}
	for _, rev := range eras.All() {
		for _, c := range []outputCase{{rev, true, true}, {rev, true, false}, {rev, false, true}, {rev, false, false}} {
			kept[c] = !c.losesStructured()
		}
	}
	return kept
})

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
