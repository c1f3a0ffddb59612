package resourceset

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/internal/sets/uritemplate"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A served is a fixed resource or a template, with its handler.
type served struct {
	resource *mcptypes.Resource // or else template and pattern
	template *mcptypes.ResourceTemplate
	pattern  *uritemplate.Template
	files    *files // for the template of an FS
	cache    *dispatch.CacheHint
	run      func(ctx context.Context, c *dispatch.Call, texts variables) (*mcptypes.ReadResourceResult, error)
}

var kind = sets.Kind{Package: "resourceset", Noun: "resource", Changed: tables.ResourceListChanged}

func (served) Kind() *sets.Kind { return &kind }

func (s served) definition() *mcptypes.Resource { return s.resource }

func (s served) templateDefinition() *mcptypes.ResourceTemplate { return s.template }

func (s served) address() string {
	if s.resource != nil {
		return s.resource.URI
	}
	return s.template.URITemplate
}

// A badVariable says why a URI that a template matches names no resource.
type badVariable struct{ error }

func (badVariable) Is(target error) bool { return target == ErrNotFound }

// Read handles resources/read. A URI belongs to the fixed resource that has it, or
// else to the matching template with the most text outside its variables.
func (s *Set) Read(ctx context.Context, c *dispatch.Call, params *mcptypes.ReadResourceRequestParams) (*mcptypes.ReadResourceResult, error) {
	r := s.resolver(ctx, c)
	e, texts := r.find(params.URI)
	if e == nil {
		return nil, dispatch.ResourceNotFound(params.URI)
	}
	var result *mcptypes.ReadResourceResult
	err := e.Check(ctx, c)
	if err == nil {
		result, err = e.Value.run(ctx, c, texts)
	}
	if errors.Is(err, ErrNotFound) || err == nil && result == nil {
		missing := dispatch.ResourceNotFound(params.URI)
		if bad, ok := err.(badVariable); ok {
			missing.Message += ": " + bad.Error()
		}
		return nil, missing
	}
	if err != nil {
		return nil, err
	}
	result = e.Value.withDefaults(result, params)
	if e.Guarded() || r.view.HasRule() {
		result.CacheScope = new(mcptypes.CacheScopePrivate)
	}
	return result, nil
}

// withDefaults returns a copy of a handler's result, with what it left to the set.
func (s served) withDefaults(given *mcptypes.ReadResourceResult, params *mcptypes.ReadResourceRequestParams) *mcptypes.ReadResourceResult {
	var mediaType *string
	if s.resource != nil {
		mediaType = s.resource.MIMEType
	} else {
		mediaType = s.template.MIMEType
	}
	result := *given
	result.Contents = slices.Clone(result.Contents)
	for i, contents := range result.Contents {
		if text, _ := contents.(*mcptypes.TextResourceContents); text != nil {
			text = new(*text)
			text.URI, text.MIMEType, result.Contents[i] = cmp.Or(text.URI, params.URI), cmp.Or(text.MIMEType, mediaType), text
		} else if blob, _ := contents.(*mcptypes.BlobResourceContents); blob != nil {
			blob = new(*blob)
			blob.URI, blob.MIMEType, result.Contents[i] = cmp.Or(blob.URI, params.URI), cmp.Or(blob.MIMEType, mediaType), blob
		}
	}
	// What depends on the client's answers may not be cached.
	if s.cache != nil && params.InputResponses == nil && params.RequestState == nil {
		result.TTLMs = cmp.Or(result.TTLMs, new(s.cache.TTL.Milliseconds()))
		result.CacheScope = cmp.Or(result.CacheScope, new(s.cache.Scope))
	}
	return &result
}

// List handles resources/list: in the order of adding and then the files, or with
// [dispatch.Config.PageSize] in the order of the URIs.
func (s *Set) List(ctx context.Context, c *dispatch.Call, params *mcptypes.PaginatedRequestParams) (*mcptypes.ListResourcesResult, error) {
	r := s.resolver(ctx, c)
	page, err := sets.PageOf(ctx, c, r.view, tables.MethodListResources, params.GetCursor(), served.definition)
	if err != nil {
		return nil, err
	}
	for _, e := range r.templates {
		if e.Value.files != nil && r.view.Shows(ctx, c, e) {
			page.Fill(func(yield func(string, *mcptypes.Resource) bool) {
				err = errors.Join(err, r.listFiles(e, page.From, yield))
			})
		}
	}
	if err != nil {
		return nil, err
	}
	resources, next := page.Result()
	return &mcptypes.ListResourcesResult{Resources: resources, NextCursor: next, CacheScope: r.view.Scope()}, nil
}

// ListTemplates is like [Set.List] for resources/templates/list.
func (s *Set) ListTemplates(ctx context.Context, c *dispatch.Call, params *mcptypes.PaginatedRequestParams) (*mcptypes.ListResourceTemplatesResult, error) {
	view := s.set.View()
	page, err := sets.PageOf(ctx, c, view, tables.MethodListResourceTemplates, params.GetCursor(), served.templateDefinition)
	if err != nil {
		return nil, err
	}
	templates, next := page.Result()
	return &mcptypes.ListResourceTemplatesResult{ResourceTemplates: templates, NextCursor: next, CacheScope: view.Scope()}, nil
}

// Complete is for [dispatch.HandleCompletion]. A variable with no completer has no
// suggestions, but for the path of an [FS].
func (s *Set) Complete(ctx context.Context, c *dispatch.Call, ref *mcptypes.ResourceTemplateReference, params *mcptypes.CompleteRequestParams) (*mcptypes.CompleteResult, error) {
	r := s.resolver(ctx, c)
	e := cmp.Or(r.view.Get(ref.URI), r.view.Get(dispatch.URIKey(ref.URI)))
	if e == nil || !r.view.Shows(ctx, c, e) {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "unknown resource template %.200q", ref.URI)
	}
	var paths dispatch.Completer
	if e.Value.files != nil && params.Argument.Name == pathVariable {
		paths = func(_ context.Context, _ *dispatch.Call, typed string, _ map[string]string) ([]string, error) {
			return r.completePath(e, typed)
		}
	}
	return e.Complete(ctx, c, params, paths)
}

// narrowSubscription keeps a resource's changes from those who may not read it. Where
// the set has any rule, a URI that names nothing is dropped too, so that the
// acknowledgment does not tell the two apart.
func (s *Set) narrowSubscription(ctx context.Context, c *dispatch.Call, subscription *dispatch.Subscription) error {
	r, granted := s.resolver(ctx, c), &subscription.Granted
	if len(granted.ResourceSubscriptions) > 0 && (r.view.HasRule() || slices.ContainsFunc(r.view.Entries, (*entry).Guarded)) {
		granted.ResourceSubscriptions = slices.DeleteFunc(slices.Clone(granted.ResourceSubscriptions), func(uri string) bool {
			e, _ := r.find(uri)
			return e == nil || e.Check(ctx, c) != nil
		})
	}
	return nil
}
