package dispatch

import (
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/sets/urikey"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A topic is a change notification's method, with a URI's key if it is about one.
type topic struct{ method, uri string }

// topics maps each topic that a filter selects to the filter's spellings of its URI.
type topics map[topic][]string

func (selected topics) has(t topic) bool {
	_, ok := selected[t]
	return ok
}

// hasParentOf reports whether t is about a sub-resource of a selected resource.
func (selected topics) hasParentOf(t topic) bool {
	const separators = "/?#"
	for parent := range selected {
		rest, ok := strings.CutPrefix(t.uri, parent.uri)
		if ok && rest != "" && parent.uri != "" && strings.ContainsAny(t.uri[len(parent.uri)-1:][:2], separators) {
			return true
		}
	}
	return false
}

func topicsOf(filter *mcptypes.SubscriptionFilter, uriKey func(string) string) topics {
	selected := topics{}
	for _, change := range features.Changes {
		if change.AskedBy(filter) {
			selected[topic{method: change.Method}] = nil
		}
	}
	for _, uri := range filter.ResourceSubscriptions {
		if t := (topic{tables.MethodResourceUpdated, uriKey(uri)}); !slices.Contains(selected[t], uri) {
			selected[t] = append(selected[t], uri)
		}
	}
	return selected
}

func topicOf(method string, params codec.Value, uriKey func(string) string) topic {
	if updated, ok := params.(*mcptypes.ResourceUpdatedNotificationParams); ok && updated != nil {
		return topic{method, uriKey(updated.URI)}
	}
	return topic{method: method}
}

// URIKey returns a URI without its percent-encoding, so that two spellings of
// it are equal. The signs / ? # and % stay encoded where they were, since
// decoding them would name another resource.
func URIKey(uri string) string { return urikey.Of(uri) }
