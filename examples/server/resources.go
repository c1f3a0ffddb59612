package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	staticTextURI   = "test://static-text"
	staticBinaryURI = "test://static-binary"
	watchedURI      = "test://watched-resource"
	recordTemplate  = "test://template/{id}/data"
)

func listResources(_ context.Context, _ *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*mcptypes.ListResourcesResult, error) {
	return &mcptypes.ListResourcesResult{Resources: []mcptypes.Resource{
		{URI: staticTextURI, Name: "static-text", MIMEType: new("text/plain"), Description: new("A line of text.")},
		{URI: staticBinaryURI, Name: "static-binary", MIMEType: new("image/png"), Description: new("A small picture.")},
		{URI: watchedURI, Name: "watched", MIMEType: new("text/plain"), Description: new("Changes with test_trigger_resource_update.")},
	}}, firstPage(p)
}

func listResourceTemplates(_ context.Context, _ *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*mcptypes.ListResourceTemplatesResult, error) {
	return &mcptypes.ListResourceTemplatesResult{ResourceTemplates: []mcptypes.ResourceTemplate{
		{URITemplate: recordTemplate, Name: "record", MIMEType: new("application/json"), Description: new("A record that holds its own id.")},
	}}, firstPage(p)
}

func (s *server) readResource(_ context.Context, _ *dispatch.Call, p *mcptypes.ReadResourceRequestParams) (*mcptypes.ReadResourceResult, error) {
	contents, found := s.contents(p.URI)
	if !found {
		// The router gives the error the code that the client's revision wants.
		missing := dispatch.Errorf(tables.CodeResourceNotFound, "there is no resource %.200q", p.URI)
		missing.Data = jsonObject("uri", p.URI)
		return nil, missing
	}
	return &mcptypes.ReadResourceResult{Contents: []mcptypes.ResourceContents{contents}}, nil
}

func (s *server) contents(uri string) (mcptypes.ResourceContents, bool) {
	key := dispatch.URIKey(uri)
	switch key {
	case staticTextURI:
		return textContents(uri, "text/plain", "This line never changes."), true
	case staticBinaryURI:
		image := picture()
		return &mcptypes.BlobResourceContents{URI: uri, MIMEType: &image.MIMEType, Blob: image.Data}, true
	case watchedURI:
		return textContents(uri, "text/plain", fmt.Sprintf("Version %d.", s.watchedVersion.Load())), true
	}
	if id, ok := recordID(key); ok {
		return textContents(uri, "application/json", string(jsonObject("id", id))), true
	}
	return nil, false
}

func recordID(uri string) (string, bool) {
	prefix, suffix, _ := strings.Cut(recordTemplate, "{id}")
	rest, starts := strings.CutPrefix(uri, prefix)
	id, ends := strings.CutSuffix(rest, suffix)
	return id, starts && ends && id != "" && !strings.ContainsAny(id, "/?#")
}

func jsonObject[V string | int](name string, value V) json.RawMessage {
	text, _ := json.Marshal(map[string]V{name: value}) // cannot fail for these types
	return text
}
