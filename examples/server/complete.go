package main

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
)

func (s *server) complete(_ context.Context, _ *dispatch.Call, p *mcptypes.CompleteRequestParams) (*mcptypes.CompleteResult, error) {
	values, err := s.candidates(p.Ref, p.Argument.Name)
	if err != nil {
		return nil, err
	}
	values = slices.DeleteFunc(values, func(value string) bool { return !strings.HasPrefix(value, p.Argument.Value) })
	return dispatch.CompletionPage(values), nil
}

func (s *server) candidates(ref mcptypes.CompletionReference, argument string) ([]string, error) {
	switch ref := ref.(type) {
	case *mcptypes.PromptReference:
		prompt, err := s.prompt(ref.Name)
		switch {
		case err != nil || !slices.Contains(prompt.arguments, argument):
			return nil, err
		case argument == "resourceUri":
			return []string{staticBinaryURI, staticTextURI, watchedURI}, nil
		}
		return []string{"apples", "apricots", "pears", "plums"}, nil
	case *mcptypes.ResourceTemplateReference:
		if ref.URI != recordTemplate {
			return nil, unknown("resource template", ref.URI)
		}
		if argument == "id" {
			return recordIDs(), nil
		}
	}
	return nil, nil
}

// recordIDs returns more ids than one result may hold.
func recordIDs() []string {
	ids := make([]string, 250)
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
	}
	return ids
}
