package dispatch_test

import (
	"context"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

func TestWhatIsAdvertisedIsAnswered(t *testing.T) {
	r := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "s", Version: "1"}})
	dispatch.Handle(r, tables.ListResourceTemplates, returning[*mcptypes.PaginatedRequestParams](new(mcptypes.ListResourceTemplatesResult), nil))
	dispatch.Handle(r, tables.GetPrompt, returning[*mcptypes.GetPromptRequestParams](new(mcptypes.GetPromptResult), nil))
	s := newScript(t, r, sessionAt(legacy))
	wantReply(t, s.serve(request("resources/list", "")), 200, success(`"resources":[]`))
	wantReply(t, s.serve(request("prompts/list", "")), 200, success(`"prompts":[]`))
	wantReply(t, s.serve(request("resources/read", `"uri":"a:b"`)), 200, failure(`"code":-32002,"message":"there is no resource \"a:b\"","data":{"uri":"a:b"}`))
	wantReply(t, s.serve(request("tools/list", "")), 200, failure(`"code":-32601,"message":"method \"tools/list\" is not served"`))

	r.Fallback(func(context.Context, *dispatch.Call, codec.Value) (codec.Value, error) {
		return nil, dispatch.Errorf(7, "the fallback")
	})
	wantReply(t, s.serve(request("resources/list", "")), 200, failure(`"code":7,"message":"the fallback"`))
}

func TestSetupMistakes(t *testing.T) {
	r := dispatch.NewRouter(nil, dispatch.Config{PageSize: -1})
	dispatch.HandleCompletion[*mcptypes.PromptReference](r, nil)
	for _, want := range []string{"PageSize is negative", "PromptReference has a nil handler"} {
		wantError(t, r.Err(), want)
	}
}
