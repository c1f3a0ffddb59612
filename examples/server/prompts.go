package main

import (
	"context"
	"fmt"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
)

type messages = []mcptypes.PromptMessage

func (s *server) promptEntries() []promptset.Entry {
	fruits := dispatch.CompleteFrom("apples", "apricots", "pears", "plums")
	return []promptset.Entry{
		promptset.Func("test_simple_prompt", "One fixed message.", fixed(textf("Say something kind."))),
		promptset.Func("test_prompt_with_image", "A picture, and a question about it.", fixed(picture(), textf("What does this show?"))),
		promptset.Func("test_prompt_with_arguments", "Compares two things.", comparePrompt).Complete("arg1", fruits).Complete("arg2", fruits),
		promptset.Func("test_prompt_with_embedded_resource", "Asks for a summary of a resource.", s.summaryPrompt).
			Complete("resourceUri", dispatch.CompleteFrom(staticBinaryURI, staticTextURI, watchedURI)),
		promptset.Func("test_input_required_result_prompt", "Asks the user for a subject first.", subjectPrompt),
	}
}

func fromUser(blocks ...mcptypes.ContentBlock) (all messages) {
	for _, block := range blocks {
		all = append(all, mcptypes.PromptMessage{Role: mcptypes.RoleUser, Content: block})
	}
	return all
}

func fixed(blocks ...mcptypes.ContentBlock) func(context.Context, *dispatch.Call, struct{}) (messages, error) {
	return func(context.Context, *dispatch.Call, struct{}) (messages, error) { return fromUser(blocks...), nil }
}

type comparison struct {
	First  string `json:"arg1"`
	Second string `json:"arg2"`
}

func comparePrompt(_ context.Context, _ *dispatch.Call, a comparison) (string, error) {
	return fmt.Sprintf("Compare %s with %s.", a.First, a.Second), nil
}

type summary struct {
	URI string `json:"resourceUri"`
}

func (s *server) summaryPrompt(ctx context.Context, c *dispatch.Call, a summary) (messages, error) {
	embedded := &mcptypes.EmbeddedResource{Resource: textContents(a.URI, "text/plain", "This server holds nothing at that URI.")}
	if read, err := s.resources.Read(ctx, c, &mcptypes.ReadResourceRequestParams{URI: a.URI}); err == nil {
		embedded.Resource = read.Contents[0]
	}
	return fromUser(embedded, textf("Sum that up in a line.")), nil
}

func subjectPrompt(_ context.Context, c *dispatch.Call, _ struct{}) (string, error) {
	answer, err := c.Elicit("user_context", textForm("Name a subject.", "context"))
	if err != nil {
		return "", err
	}
	subject, ok := entered(answer, "context")
	if !ok {
		subject = "anything"
	}
	return "Tell me about " + subject + ".", nil
}
