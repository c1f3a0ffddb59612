package promptset

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/internal/sets/structs"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A served is a prompt with its handler.
type served struct {
	prompt        *compiled
	argumentNames []string
	run           func(ctx context.Context, c *dispatch.Call, arguments map[string]string) (*mcptypes.GetPromptResult, error)
}

var kind = sets.Kind{Package: "promptset", Noun: "prompt", Changed: tables.PromptListChanged}

func (served) Kind() *sets.Kind { return &kind }

func (s served) definition() *mcptypes.Prompt { return &s.prompt.definition }

func (s served) serve(ctx context.Context, c *dispatch.Call, arguments map[string]string) (*mcptypes.GetPromptResult, error) {
	result, err := s.run(ctx, c, arguments)
	if err != nil {
		return nil, err
	}
	result, _ = mcptypes.Downgrade(c.Revision(), cmp.Or(result, new(mcptypes.GetPromptResult)))
	return result, nil
}

// Handle returns the prompt with a handler, which runs only if the arguments are
// complete and fit their fields. Its error is left to the router, as [dispatch.Handle] says.
func (p *Prompt[Args]) Handle(h func(ctx context.Context, c *dispatch.Call, args Args) (*mcptypes.GetPromptResult, error)) Entry {
	return handle(p, h)
}

// Output is what the function in [Func] may return: the text of one message from
// the user, the messages, or the whole result.
type Output interface {
	string | []mcptypes.PromptMessage | *mcptypes.GetPromptResult
}

// Func returns a prompt with f as its handler, and the fields of the struct Args as
// its arguments. One is required unless it is a pointer or has omitempty or omitzero,
// and its jsonschema tag is its description, as in package infer.
func Func[Args any, Out Output](name, description string, f func(ctx context.Context, c *dispatch.Call, args Args) (Out, error)) Entry {
	source, err := describe(name, description, reflect.TypeFor[Args]())
	if err != nil {
		return Entry{entry: sets.Faulty[served](fmt.Errorf("promptset: the prompt %q: %w", name, err))}
	}
	return handle(Define[Args](string(source)), f)
}

func describe(name, description string, args reflect.Type) ([]byte, error) {
	if args.Kind() != reflect.Struct {
		return nil, fmt.Errorf("its arguments must be a struct, not %s", args)
	}
	definition := mcptypes.Prompt{Name: name, Description: sets.UnlessEmpty(description)}
	for _, f := range structs.Fields(args) {
		argument := mcptypes.PromptArgument{Name: f.JSONName, Description: sets.UnlessEmpty(f.Tag.Get("jsonschema"))}
		if !f.Optional() {
			argument.Required = new(true)
		}
		definition.Arguments = append(definition.Arguments, argument)
	}
	return definition.MarshalJSON()
}

func handle[Args any, Out Output](p *Prompt[Args], h func(context.Context, *dispatch.Call, Args) (Out, error)) Entry {
	prompt, err := p.compile()
	if err != nil {
		return Entry{entry: sets.Faulty[served](err)}
	}
	run := func(ctx context.Context, c *dispatch.Call, arguments map[string]string) (*mcptypes.GetPromptResult, error) {
		var args Args
		if err := prompt.decode(arguments, &args); err != nil {
			return nil, dispatch.Errorf(tables.CodeInvalidParams, "%v", prompt.badArguments(err))
		}
		out, err := h(ctx, c, args)
		return resultOf(out), err
	}
	return Entry{entry: sets.NewEntry(prompt.definition.Name, served{prompt, prompt.argumentNames, run}, prompt.diagnostics, h != nil)}
}

func resultOf[Out Output](out Out) *mcptypes.GetPromptResult {
	switch out := any(out).(type) {
	case string:
		return Text(out)
	case []mcptypes.PromptMessage:
		return &mcptypes.GetPromptResult{Messages: out}
	default:
		return out.(*mcptypes.GetPromptResult)
	}
}

// Text returns a result of one message from the user.
func Text(text string) *mcptypes.GetPromptResult {
	return &mcptypes.GetPromptResult{Messages: []mcptypes.PromptMessage{{Role: mcptypes.RoleUser, Content: &mcptypes.TextContent{Text: text}}}}
}
