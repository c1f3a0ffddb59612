package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/toolset"
	"github.com/mcpwire/mcpwire/toolset/infer"
)

// inputTools ask the client for something. Each is written once: the router
// sends a legacy client a request, and a modern one an input-required result.
func inputTools() []toolset.Entry {
	const (
		asksName     = "Asks the user's name, and greets them."
		asksCapital  = "Asks the client's model for the capital of France."
		carriesState = "Asks the user to confirm a ticket, whose number travels in sealed state."
	)
	return []toolset.Entry{
		infer.Func("test_sampling", "Passes a prompt to the client's model.", samplePrompt),
		infer.Func("test_elicitation", "Asks the user for an account, under a message.", askAccount),
		infer.Func("test_elicitation_sep1034_defaults", "Shows a form with a default of each type.", showForm(defaultsForm)),
		infer.Func("test_elicitation_sep1330_enums", "Shows a form with each kind of choice.", showForm(choicesForm)),
		infer.Func("test_streaming_elicitation", asksName, greetUser),
		infer.Func("test_missing_capability", asksCapital, joinAnswers(askCapital)),

		infer.Func("test_input_required_result_elicitation", asksName, greetUser),
		infer.Func("test_input_required_result_sampling", asksCapital, joinAnswers(askCapital)),
		infer.Func("test_input_required_result_list_roots", "Lists the client's roots.", joinAnswers(askRoots)),
		infer.Func("test_input_required_result_multiple_inputs", "Asks the user, the model and for roots, in one round.", withState(joinAnswers(askName, askCapital, askRoots))),
		infer.Func("test_input_required_result_multi_round", "Asks two questions, the second built on the first.", withState(interview)),
		infer.Func("test_input_required_result_request_state", carriesState, confirmTicket),
		infer.Func("test_input_required_result_tampered_state", carriesState, confirmTicket),
		infer.Func("test_input_required_result_capabilities", "Asks for whatever the client says that it can give.", askWhatIsDeclared),
	}
}

// A question asks the client for one thing, and puts the answer in words.
type question func(c *dispatch.Call) (string, error)

func askName(c *dispatch.Call) (string, error) { return askUser(c, "user_name", nameForm()) }

func askUser(c *dispatch.Call, key string, form mcptypes.ElicitRequestParams) (string, error) {
	answer, err := c.Elicit(key, form)
	if err != nil {
		return "", err
	}
	return describeAnswer(answer), nil
}

func askCapital(c *dispatch.Call) (string, error) {
	return askModel(c, "capital_question", "Name the capital of France.")
}

func askModel(c *dispatch.Call, key, prompt string) (string, error) {
	message := mcptypes.SamplingMessage{Role: mcptypes.RoleUser, Content: []mcptypes.SamplingMessageContentBlock{&mcptypes.TextContent{Text: prompt}}}
	answer, err := dispatch.Ask(c, key, tables.CreateMessage, &mcptypes.CreateMessageRequestParams{Messages: []mcptypes.SamplingMessage{message}, MaxTokens: 100})
	if err != nil {
		return "", err
	}
	words := []string{"The model said:"}
	for _, block := range answer.Content {
		if text, ok := block.(*mcptypes.TextContent); ok {
			words = append(words, text.Text)
		}
	}
	return strings.Join(words, " "), nil
}

func askRoots(c *dispatch.Call) (string, error) {
	answer, err := dispatch.Ask(c, "client_roots", tables.ListRoots, &mcptypes.ListRootsRequestParams{})
	if err != nil {
		return "", err
	}
	words := []string{"The roots are:"}
	for _, root := range answer.Roots {
		words = append(words, root.URI)
	}
	return strings.Join(words, " "), nil
}

// askAll puts every question before it returns an error, so that they share one round.
func askAll(c *dispatch.Call, questions ...question) (*toolResult, error) {
	var lines []string
	var pending error
	for _, ask := range questions {
		line, err := ask(c)
		lines, pending = append(lines, line), cmp.Or(pending, err)
	}
	return sayOrFail(strings.Join(lines, "\n"), pending)
}

func sayOrFail(text string, err error) (*toolResult, error) {
	if err != nil {
		return nil, err
	}
	return say("%s", text), nil
}

func joinAnswers(questions ...question) toolFunc {
	return func(_ context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
		return askAll(c, questions...)
	}
}

// withState puts a requestState in every round, as the conformance suite wants
// of some tools. Otherwise the router sends one only when it has answers to keep.
func withState(run toolFunc) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, arguments struct{}) (*toolResult, error) {
		c.SetState("started")
		return run(ctx, c, arguments)
	}
}

func showForm(form func(eras.Revision) mcptypes.ElicitRequestParams) toolFunc {
	return joinAnswers(func(c *dispatch.Call) (string, error) { return askUser(c, "form", form(c.Revision())) })
}

type modelPrompt struct {
	Prompt string `json:"prompt"`
}

func samplePrompt(_ context.Context, c *dispatch.Call, a modelPrompt) (*toolResult, error) {
	return sayOrFail(askModel(c, "reply", a.Prompt))
}

type formHeading struct {
	Message string `json:"message"`
}

func askAccount(_ context.Context, c *dispatch.Call, a formHeading) (*toolResult, error) {
	return sayOrFail(askUser(c, "account", form(a.Message, fields{
		"username": &mcptypes.StringSchema{Title: new("User name")},
		"email":    &mcptypes.StringSchema{Title: new("Email address")},
	})))
}

func greetUser(_ context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
	answer, err := c.Elicit("user_name", nameForm())
	if err != nil {
		return nil, err
	}
	return greetAnswer(answer), nil
}

func interview(_ context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
	first, err := c.Elicit("step1", nameForm())
	if err != nil {
		return nil, err
	}
	name, ok := entered(first, "name")
	if !ok {
		return failure("The user gave no name."), nil
	}
	second, err := c.Elicit("step2", textForm("Pick a color, "+name+".", "color"))
	if err != nil {
		return nil, err
	}
	color, ok := entered(second, "color")
	if !ok {
		return failure("%s picked no color.", name), nil
	}
	return say("%s picked %s.", name, color), nil
}

func confirmTicket(_ context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
	ticket, issued := c.State(), c.State() != ""
	if !issued {
		ticket = rand.Text()
		c.SetState(ticket)
	}
	answer, err := c.Elicit("confirm", yesNoForm("Confirm ticket "+ticket+"?", "ok"))
	switch {
	case err != nil:
		return nil, err
	case !issued:
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "the answer came without the requestState that names its ticket")
	case !agreed(answer, "ok"):
		return say("state-ok: ticket %s is void.", ticket), nil
	}
	return say("state-ok: ticket %s is confirmed.", ticket), nil
}

func askWhatIsDeclared(_ context.Context, c *dispatch.Call, _ struct{}) (*toolResult, error) {
	var questions []question
	if c.Require("elicitation") == nil {
		questions = append(questions, askName)
	}
	if c.Require("sampling") == nil {
		questions = append(questions, askCapital)
	}
	if c.Require("roots") == nil {
		questions = append(questions, askRoots)
	}
	if len(questions) == 0 {
		return say("The client can be asked nothing."), nil
	}
	return askAll(c, questions...)
}
