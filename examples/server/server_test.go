package main

import (
	"context"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestPrompts(t *testing.T) {
	wants := map[string]string{
		"test_simple_prompt":                 "Say something",
		"test_prompt_with_image":             `"type":"image"`,
		"test_prompt_with_arguments":         "Compare this with that.",
		"test_prompt_with_embedded_resource": "This line never changes.",
		"test_input_required_result_prompt":  "Tell me about my context.",
	}
	values := map[string]string{"arg1": "this", "arg2": "that", "resourceUri": staticTextURI}
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c := s.helpful(s.dial(t, dispatch.ClientConfig{}))
		get := func(name string, arguments map[string]string) (codec.Value, error) {
			return dispatch.Do(t.Context(), c, tables.GetPrompt, &mcptypes.GetPromptRequestParams{Name: name, Arguments: arguments})
		}
		prompts := must(dispatch.Do(t.Context(), c, tables.ListPrompts, nil)).Prompts
		if len(prompts) != len(wants) {
			t.Fatalf("got %d prompts, want %d", len(prompts), len(wants))
		}
		for _, prompt := range prompts {
			arguments := map[string]string{}
			for _, argument := range prompt.Arguments {
				arguments[argument.Name] = values[argument.Name]
			}
			if prompt.Name != "test_input_required_result_prompt" || s.rev >= withForms {
				holds(t, wants[prompt.Name])(get(prompt.Name, arguments))
			}
		}
		fails(t, tables.CodeInvalidParams)(get("nothing", nil))
		fails(t, tables.CodeInvalidParams)(get("test_prompt_with_arguments", map[string]string{"arg1": "alone"}))
	})
}

func read(t *testing.T, c *dispatch.Client, uri string) (codec.Value, error) {
	return dispatch.Do(t.Context(), c, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: uri})
}

func TestResources(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c := s.dial(t, dispatch.ClientConfig{})
		resources := must(dispatch.Do(t.Context(), c, tables.ListResources, nil)).Resources
		if len(resources) != 3 {
			t.Errorf("got %d resources, want 3", len(resources))
		}
		for _, resource := range resources {
			holds(t, `"mimeType":"`+resource.GetMIMEType())(read(t, c, resource.URI))
		}
		holds(t, recordTemplate)(dispatch.Do(t.Context(), c, tables.ListResourceTemplates, nil))
		holds(t, `{\"id\":\"a b\"}`)(read(t, c, "test://template/a%20b/data"))

		missing := fails(t, tables.CodeResourceNotFound)
		if s.rev == modern {
			missing = fails(t, tables.CodeInvalidParams)
		}
		for _, uri := range []string{"test://nothing", "test://template//data", "test://template/data", "test://template/a/b/data"} {
			missing(read(t, c, uri))
		}
	})
}

func TestListsRefuseACursor(t *testing.T) {
	c := setting{rev: modern}.dial(t, dispatch.ClientConfig{})
	for _, method := range []string{tables.MethodListTools, tables.MethodListPrompts, tables.MethodListResources, tables.MethodListResourceTemplates} {
		fails(t, tables.CodeInvalidParams)(c.Request(t.Context(), method, &mcptypes.PaginatedRequestParams{Cursor: new("2")}))
	}
}

func TestCompletion(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c := s.dial(t, dispatch.ClientConfig{})
		complete := func(ref mcptypes.CompletionReference, name, value string) (codec.Value, error) {
			return dispatch.Do(t.Context(), c, tables.Complete, &mcptypes.CompleteRequestParams{Ref: ref, Argument: mcptypes.CompletionArgument{Name: name, Value: value}})
		}
		compare, record := &mcptypes.PromptReference{Name: "test_prompt_with_arguments"}, &mcptypes.ResourceTemplateReference{URI: recordTemplate}
		holds(t, `["apples","apricots"]`)(complete(compare, "arg1", "ap"))
		holds(t, `"values":[]`)(complete(compare, "other", ""))
		holds(t, `["`+watchedURI+`"]`)(complete(&mcptypes.PromptReference{Name: "test_prompt_with_embedded_resource"}, "resourceUri", "test://w"))
		holds(t, `["25","250"]`)(complete(record, "id", "25"))
		holds(t, `"hasMore":true`)(complete(record, "id", ""))
		fails(t, tables.CodeInvalidParams)(complete(&mcptypes.PromptReference{Name: "nothing"}, "arg1", ""))
		fails(t, tables.CodeInvalidParams)(complete(&mcptypes.ResourceTemplateReference{URI: "test://{nothing}"}, "id", ""))
	})
}

func TestChanges(t *testing.T) {
	everywhere(t, oldest, func(t *testing.T, s setting) {
		c := s.dial(t, dispatch.ClientConfig{})
		heard := make(chan string, 16)
		filter := mcptypes.SubscriptionFilter{ToolsListChanged: new(true), PromptsListChanged: new(true), ResourceSubscriptions: []string{watchedURI}}
		defer must(c.Listen(t.Context(), filter, func(_ context.Context, method string, _ codec.Value) { heard <- method })).Close()
		for tool, want := range map[string]string{
			"test_trigger_tool_change":     tables.MethodToolListChanged,
			"test_trigger_prompt_change":   tables.MethodPromptListChanged,
			"test_trigger_resource_update": tables.MethodResourceUpdated,
		} {
			must(call(t, c, tool, ""))
			if got := next(t, heard); got != want {
				t.Errorf("after %s got %s, want %s", tool, got, want)
			}
		}
		holds(t, `"name":"spare_tool"`)(dispatch.Do(t.Context(), c, tables.ListTools, nil))
		holds(t, "Here for now")(call(t, c, "spare_tool", ""))
		holds(t, "Here for now")(dispatch.Do(t.Context(), c, tables.GetPrompt, &mcptypes.GetPromptRequestParams{Name: "spare_prompt"}))
		holds(t, "Version 1.")(read(t, c, watchedURI))
		holds(t, "Removed spare_tool.")(call(t, c, "test_trigger_tool_change", ""))
		fails(t, tables.CodeInvalidParams)(call(t, c, "spare_tool", ""))
	})
}
