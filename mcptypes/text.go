package mcptypes

import "strings"

// Text returns the result's text blocks, with a newline between them. Other
// content is left out. v may be nil.
func (v *CallToolResult) Text() string {
	if v == nil {
		return ""
	}
	return joinText(v.Content, textOfBlock)
}

// Text returns the text of the result's messages, whatever their roles, with a
// newline between them. Other content is left out. v may be nil.
func (v *GetPromptResult) Text() string {
	if v == nil {
		return ""
	}
	return joinText(v.Messages, func(m PromptMessage) (string, bool) { return textOfBlock(m.Content) })
}

// Text returns the result's text contents, with a newline between them. Blobs
// are left out. v may be nil.
func (v *ReadResourceResult) Text() string {
	if v == nil {
		return ""
	}
	return joinText(v.Contents, func(contents ResourceContents) (string, bool) {
		if text, _ := contents.(*TextResourceContents); text != nil {
			return text.Text, true
		}
		return "", false
	})
}

func textOfBlock(block ContentBlock) (string, bool) {
	if text, _ := block.(*TextContent); text != nil {
		return text.Text, true
	}
	return "", false
}

func joinText[T any](items []T, textOf func(T) (string, bool)) string {
	var texts []string
	for _, item := range items {
		if text, ok := textOf(item); ok {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}
