package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

type content = []mcptypes.ContentBlock

type prompt struct {
	name, description string
	arguments         []string // all required
	// fill returns the content of the user's messages.
	fill func(c *dispatch.Call, arguments map[string]string) (content, error)
}

func (s *server) prompts() []prompt {
	prompts := []prompt{
		{name: "test_simple_prompt", description: "One fixed message.", fill: fixed(textf("Say something kind."))},
		{name: "test_prompt_with_image", description: "A picture, and a question about it.", fill: fixed(picture(), textf("What does this show?"))},
		{name: "test_prompt_with_arguments", description: "Compares two things.", arguments: []string{"arg1", "arg2"}, fill: comparePrompt},
		{name: "test_prompt_with_embedded_resource", description: "Asks for a summary of a resource.", arguments: []string{"resourceUri"}, fill: s.summaryPrompt},
		{name: "test_input_required_result_prompt", description: "Asks the user for a subject first.", fill: subjectPrompt},
	}
	if s.sparePrompt.on() {
		prompts = append(prompts, prompt{name: "spare_prompt", description: "Comes and goes with test_trigger_prompt_change.", fill: fixed(textf("Here for now."))})
	}
	return prompts
}

func (s *server) prompt(name string) (prompt, error) {
	prompts := s.prompts()
	if i := slices.IndexFunc(prompts, func(p prompt) bool { return p.name == name }); i >= 0 {
		return prompts[i], nil
	}
	return prompt{}, unknown("prompt", name)
}

func (s *server) listPrompts(_ context.Context, _ *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*mcptypes.ListPromptsResult, error) {
	if err := firstPage(p); err != nil {
		return nil, err
	}
	list := new(mcptypes.ListPromptsResult)
	for _, prompt := range s.prompts() {
		definition := mcptypes.Prompt{Name: prompt.name, Description: &prompt.description}
		for _, name := range prompt.arguments {
			definition.Arguments = append(definition.Arguments, mcptypes.PromptArgument{Name: name, Required: new(true)})
		}
		list.Prompts = append(list.Prompts, definition)
	}
	return list, nil
}

func (s *server) getPrompt(_ context.Context, c *dispatch.Call, p *mcptypes.GetPromptRequestParams) (*mcptypes.GetPromptResult, error) {
	prompt, err := s.prompt(p.Name)
	if err != nil {
		return nil, err
	}
	for _, name := range prompt.arguments {
		if _, given := p.Arguments[name]; !given {
			return nil, dispatch.Errorf(tables.CodeInvalidParams, "the prompt %s needs the argument %s", prompt.name, name)
		}
	}
	blocks, err := prompt.fill(c, p.Arguments)
	if err != nil {
		return nil, err
	}
	result := new(mcptypes.GetPromptResult)
	for _, block := range blocks {
		result.Messages = append(result.Messages, mcptypes.PromptMessage{Role: mcptypes.RoleUser, Content: block})
	}
	return result, nil
}

func textf(format string, args ...any) mcptypes.ContentBlock {
	return &mcptypes.TextContent{Text: fmt.Sprintf(format, args...)}
}

func fixed(blocks ...mcptypes.ContentBlock) func(*dispatch.Call, map[string]string) (content, error) {
	return func(*dispatch.Call, map[string]string) (content, error) { return blocks, nil }
}

func comparePrompt(_ *dispatch.Call, arguments map[string]string) (content, error) {
	return content{textf("Compare %s with %s.", arguments["arg1"], arguments["arg2"])}, nil
}

func (s *server) summaryPrompt(_ *dispatch.Call, arguments map[string]string) (content, error) {
	uri := arguments["resourceUri"]
	contents, found := s.contents(uri)
	if !found {
		contents = textContents(uri, "text/plain", "This server holds nothing at that URI.")
	}
	return content{&mcptypes.EmbeddedResource{Resource: contents}, textf("Sum that up in a line.")}, nil
}

func subjectPrompt(c *dispatch.Call, _ map[string]string) (content, error) {
	answer, err := c.Elicit("user_context", textForm("Name a subject.", "context"))
	if err != nil {
		return nil, err
	}
	subject, ok := entered(answer, "context")
	if !ok {
		subject = "anything"
	}
	return content{textf("Tell me about %s.", subject)}, nil
}
