// Package promptset serves and gets prompts with Go types, in every revision.
//
// A [Prompt] is a definition, as prompts/list gives it, tied to the type of its
// arguments. [Func] makes one from a function, [Define] makes one from JSON, and
// `mcpwire gen -contract` writes the types and the Define calls for a whole list.
// A server passes its prompts to [Register], and a client uses [Prompt.Get].
// Packages toolset and resourceset work alike.
package promptset

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/internal/sets/structs"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// A Prompt takes arguments of type Args. It is safe for concurrent use.
//
// Args is a map[string]string, or a struct with one field for each argument, named
// by its json tag or else by itself. Arguments travel as text, so a field is a string,
// a boolean, a number, an [encoding.TextUnmarshaler], or a pointer to one of these.
type Prompt[Args any] struct{ compile func() (*compiled, error) }

// Define returns the prompt whose definition is the given JSON object. It does no
// work until the prompt is used, so a fault in the definition, or in how Args fits
// it, is an error from [New] or [Prompt.Get].
func Define[Args any](definition string) *Prompt[Args] {
	return &Prompt[Args]{compileOnce(definition, reflect.TypeFor[Args]())}
}

// Definition returns the prompt as prompts/list gives it, or the fault in its
// definition. What its members point to must not be changed.
func (p *Prompt[Args]) Definition() (mcptypes.Prompt, error) {
	prompt, err := p.compile()
	if err != nil {
		return mcptypes.Prompt{}, err
	}
	return prompt.definition, nil
}

// Get gets the prompt from a server. An optional argument that is zero is left out.
// [mcptypes.GetPromptResult.Text] gives the text of the result.
func (p *Prompt[Args]) Get(ctx context.Context, server dispatch.Peer, args Args, opts ...dispatch.RequestOption) (*mcptypes.GetPromptResult, error) {
	prompt, err := p.compile()
	if err != nil {
		return nil, err
	}
	params, err := prompt.encode(&args)
	if err != nil {
		return nil, prompt.badArguments(err)
	}
	return dispatch.Do(ctx, server, tables.GetPrompt, params, opts...)
}

type compiled struct {
	definition    mcptypes.Prompt
	diagnostics   sets.Diagnostics
	argumentNames []string
	binder        *structs.Binder
}

func compileOnce(source string, args reflect.Type) func() (*compiled, error) {
	return sync.OnceValues(func() (*compiled, error) { return compile(source, args) })
}

func compile(source string, args reflect.Type) (c *compiled, err error) {
	c = new(compiled)
	c.diagnostics, err = sets.Read(&kind, source, &c.definition, func() string { return c.definition.Name })
	if err != nil {
		return nil, err
	}
	var params []structs.Param
	for _, argument := range c.definition.Arguments {
		if slices.Contains(c.argumentNames, argument.Name) {
			return nil, fmt.Errorf("promptset: the prompt %q has two arguments named %q", c.definition.Name, argument.Name)
		}
		c.argumentNames = append(c.argumentNames, argument.Name)
		params = append(params, structs.Param{Name: argument.Name, Optional: !argument.GetRequired()})
	}
	c.binder, err = structs.NewBinder(args, "argument", params)
	if err != nil {
		return nil, fmt.Errorf("promptset: the prompt %q: %w", c.definition.Name, err)
	}
	return c, nil
}

func (c *compiled) encode(args any) (*mcptypes.GetPromptRequestParams, error) {
	texts, err := c.binder.Encode(args)
	if err != nil {
		return nil, err
	}
	arguments := make(map[string]string, len(texts))
	for name, items := range texts {
		arguments[name] = items[0]
	}
	return &mcptypes.GetPromptRequestParams{Name: c.definition.Name, Arguments: arguments}, c.check(arguments)
}

func (c *compiled) decode(arguments map[string]string, args any) error {
	if err := c.check(arguments); err != nil {
		return err
	}
	texts := make(map[string][]string, len(arguments))
	for name, text := range arguments {
		texts[name] = []string{text}
	}
	return c.binder.Decode(texts, args)
}

// check names the first unknown argument, or else every missing one.
func (c *compiled) check(arguments map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if !slices.Contains(c.argumentNames, name) {
			return fmt.Errorf("there is no argument %s%s", peertext.Quote(name), english.DidYouMean(peertext.Shorten(name, 80), c.argumentNames))
		}
	}
	var missing []string
	for _, argument := range c.definition.Arguments {
		if _, given := arguments[argument.Name]; !given && argument.GetRequired() {
			missing = append(missing, peertext.Quote(argument.Name))
		}
	}
	if missing != nil {
		return errors.New("it needs " + english.List(missing, "and"))
	}
	return nil
}

func (c *compiled) badArguments(err error) error {
	return fmt.Errorf("invalid arguments for the prompt %q: %w", c.definition.Name, err)
}
