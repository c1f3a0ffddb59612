package dispatch

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

type completionHandler = func(ctx context.Context, c *Call, params *mcptypes.CompleteRequestParams) (*mcptypes.CompleteResult, error)

// HandleCompletion serves completion/complete for one kind of reference, so that
// prompts and resources can each have a handler. Use it or [Handle], not both.
func HandleCompletion[R mcptypes.CompletionReference](r *Router, h func(ctx context.Context, c *Call, ref R, params *mcptypes.CompleteRequestParams) (*mcptypes.CompleteResult, error)) {
	kind := reflect.TypeFor[R]()
	if h == nil || r.completers[kind] != nil {
		r.fail(fmt.Errorf("the completion of %s has a nil handler, or two", kind))
		return
	}
	if r.completers == nil {
		r.completers = map[reflect.Type]completionHandler{}
		Handle(r, tables.Complete, r.complete)
	}
	r.completers[kind] = func(ctx context.Context, c *Call, params *mcptypes.CompleteRequestParams) (*mcptypes.CompleteResult, error) {
		return h(ctx, c, params.Ref.(R), params)
	}
}

func (r *Router) complete(ctx context.Context, c *Call, params *mcptypes.CompleteRequestParams) (*mcptypes.CompleteResult, error) {
	if h := r.completers[reflect.TypeOf(params.Ref)]; h != nil {
		return h(ctx, c, params)
	}
	return nil, Errorf(tables.CodeInvalidParams, "the server has nothing that this kind of reference could name")
}

// A Completer suggests values, best first, for an argument of a prompt or a
// variable of a resource template. It is given what the user has typed, and
// those of the other arguments that are settled.
type Completer func(ctx context.Context, c *Call, typed string, settled map[string]string) ([]string, error)

// CompleteFrom returns a Completer that suggests the choices that begin with
// what was typed, in either case.
func CompleteFrom(choices ...string) Completer {
	return func(_ context.Context, _ *Call, typed string, _ map[string]string) (matches []string, _ error) {
		typed = strings.ToLower(typed)
		for _, choice := range choices {
			if strings.HasPrefix(strings.ToLower(choice), typed) {
				matches = append(matches, choice)
			}
		}
		return matches, nil
	}
}
