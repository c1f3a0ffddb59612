package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// inputTools ask the client for something. Each is written once: the router
// sends a legacy client a request, and a modern one an input-required result.
func inputTools() []*tool {
	const (
		asksName     = "Asks the user's name, and greets them."
		asksCapital  = "Asks the client's model for the capital of France."
		carriesState = "Asks the user to confirm a ticket, whose number travels in sealed state."
	)
	return []*tool{
		{name: "test_sampling", description: "Passes a prompt to the client's model.", input: oneString("prompt"), run: withArguments(samplePrompt)},
		{name: "test_elicitation", description: "Asks the user for an account, under a message.", input: oneString("message"), run: withArguments(askAccount)},
		{name: "test_elicitation_sep1034_defaults", description: "Shows a form with a default of each type.", run: showForm(defaultsForm)},
		{name: "test_elicitation_sep1330_enums", description: "Shows a form with each kind of choice.", run: showForm(choicesForm)},
		{name: "test_streaming_elicitation", description: asksName, run: withoutArguments(greetUser)},
		{name: "test_missing_capability", description: asksCapital, run: joinAnswers(askCapital)},

		{name: "test_input_required_result_elicitation", description: asksName, run: withoutArguments(greetUser)},
		{name: "test_input_required_result_sampling", description: asksCapital, run: joinAnswers(askCapital)},
		{name: "test_input_required_result_list_roots", description: "Lists the client's roots.", run: joinAnswers(askRoots)},
		{name: "test_input_required_result_multiple_inputs", description: "Asks the user, the model and for roots, in one round.", run: withState(joinAnswers(askName, askCapital, askRoots))},
		{name: "test_input_required_result_multi_round", description: "Asks two questions, the second built on the first.", run: withState(withoutArguments(interview))},
		{name: "test_input_required_result_request_state", description: carriesState, run: withoutArguments(confirmTicket)},
		{name: "test_input_required_result_tampered_state", description: carriesState, run: withoutArguments(confirmTicket)},
		{name: "test_input_required_result_capabilities", description: "Asks for whatever the client says that it can give.", run: withoutArguments(askWhatIsDeclared)},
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
	return withoutArguments(func(_ context.Context, c *dispatch.Call) (*toolResult, error) { return askAll(c, questions...) })
}

// withState puts a requestState in every round, as the conformance suite wants
// of some tools. Otherwise the router sends one only when it has answers to keep.
func withState(run toolFunc) toolFunc {
	return func(ctx context.Context, c *dispatch.Call, arguments json.RawMessage) (*toolResult, error) {
		c.SetState("started")
		return run(ctx, c, arguments)
	}
}

func showForm(form func(eras.Revision) mcptypes.ElicitRequestParams) toolFunc {
	return joinAnswers(func(c *dispatch.Call) (string, error) { return askUser(c, "form", form(c.Revision())) })
}

func samplePrompt(_ context.Context, c *dispatch.Call, a struct{ Prompt string }) (*toolResult, error) {
	return sayOrFail(askModel(c, "reply", a.Prompt))
}

func askAccount(_ context.Context, c *dispatch.Call, a struct{ Message string }) (*toolResult, error) {
	return sayOrFail(askUser(c, "account", form(a.Message, fields{
		"username": &mcptypes.StringSchema{Title: new("User name")},
		"email":    &mcptypes.StringSchema{Title: new("Email address")},
	})))
}

func greetUser(_ context.Context, c *dispatch.Call) (*toolResult, error) {
	answer, err := c.Elicit("user_name", nameForm())
	if err != nil {
		return nil, err
	}
	return greetAnswer(answer), nil
}

func interview(_ context.Context, c *dispatch.Call) (*toolResult, error) {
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

func confirmTicket(_ context.Context, c *dispatch.Call) (*toolResult, error) {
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

func askWhatIsDeclared(_ context.Context, c *dispatch.Call) (*toolResult, error) {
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
