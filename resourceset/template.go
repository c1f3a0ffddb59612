package resourceset

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/internal/sets/structs"
	"github.com/mcpwire/mcpwire/internal/sets/uritemplate"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A Template is a family of resources, whose URIs have variables of type Vars. It
// is safe for concurrent use.
//
// Vars is a map[string]string, or a struct with one field for each variable, named by
// its json tag or else by itself. A field is a string, a boolean, a number, an
// [encoding.TextUnmarshaler] or a pointer to one of these, and for a variable such as
// {/path*} a slice of them. Values are percent-decoded, so any may hold "/" or "..".
type Template[Vars any] struct {
	compile func() (*compiledTemplate, error)
}

// variables are the decoded text that a URI has for each variable.
type variables = map[string][]string

// DefineTemplate is like [Define] for a template. That Vars does not fit the
// template is a fault too.
func DefineTemplate[Vars any](definition string) *Template[Vars] {
	return &Template[Vars]{compileTemplateOnce(definition, reflect.TypeFor[Vars]())}
}

// Definition returns the template as resources/templates/list gives it, or the
// fault in its definition. What its members point to must not be changed.
func (t *Template[Vars]) Definition() (mcptypes.ResourceTemplate, error) {
	template, err := t.compile()
	if err != nil {
		return mcptypes.ResourceTemplate{}, err
	}
	return template.definition, nil
}

// Handle is like [Resource.Handle]. A URI whose values do not fit their fields is
// not found, and the handler does not run.
func (t *Template[Vars]) Handle(h func(ctx context.Context, c *dispatch.Call, vars Vars) (*mcptypes.ReadResourceResult, error)) Entry {
	template, err := t.compile()
	if err != nil {
		return Entry{entry: sets.Faulty[served](err)}
	}
	run := func(ctx context.Context, c *dispatch.Call, texts variables) (*mcptypes.ReadResourceResult, error) {
		var vars Vars
		if err := template.binder.Decode(texts, &vars); err != nil {
			return nil, badVariable{err}
		}
		return h(ctx, c, vars)
	}
	item := served{template: &template.definition, pattern: template.pattern, run: run}
	return Entry{entry: sets.NewEntry(template.definition.URITemplate, item, template.diagnostics, h != nil)}
}

// Expand returns the URI of one resource. An optional variable that is zero is left
// out. It fails for values that would make the URI name another resource.
func (t *Template[Vars]) Expand(vars Vars) (string, error) {
	template, err := t.compile()
	if err != nil {
		return "", err
	}
	return template.expand(&vars)
}

// Read reads one resource from a server.
func (t *Template[Vars]) Read(ctx context.Context, server dispatch.Peer, vars Vars, opts ...dispatch.RequestOption) (*mcptypes.ReadResourceResult, error) {
	uri, err := t.Expand(vars)
	if err != nil {
		return nil, err
	}
	return request(ctx, server, uri, opts)
}

type compiledTemplate struct {
	definition  mcptypes.ResourceTemplate
	diagnostics sets.Diagnostics
	pattern     *uritemplate.Template
	binder      *structs.Binder
}

func compileTemplateOnce(source string, vars reflect.Type) func() (*compiledTemplate, error) {
	return sync.OnceValues(func() (*compiledTemplate, error) { return compileTemplate(source, vars) })
}

func compileTemplate(source string, vars reflect.Type) (c *compiledTemplate, err error) {
	c = new(compiledTemplate)
	c.diagnostics, err = sets.Read(&kind, source, &c.definition, func() string { return c.definition.URITemplate })
	if err != nil {
		return nil, err
	}
	c.pattern, err = uritemplate.Parse(c.definition.URITemplate)
	if err != nil {
		return nil, c.fault(err)
	}
	var params []structs.Param
	for _, v := range c.pattern.Variables() {
		params = append(params, structs.Param(v))
	}
	c.binder, err = structs.NewBinder(vars, "variable", params)
	return c, c.fault(err)
}

func (c *compiledTemplate) expand(vars any) (string, error) {
	texts, err := c.binder.Encode(vars)
	if err != nil {
		return "", c.fault(err)
	}
	uri, err := c.pattern.Expand(texts)
	return uri, c.fault(err)
}

// fault names the template in an error, which may be nil.
func (c *compiledTemplate) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("resourceset: the template %q: %w", c.definition.URITemplate, err)
}
