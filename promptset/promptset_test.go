package promptset_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
	"github.com/mcpwire/mcpwire/tables"
)

// shown returns a result as JSON, or an error as its code and message.
func shown(v any, err error) string {
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprint(rpc.Code, " ", rpc.Message, " ", string(rpc.Data))
	} else if err != nil {
		return err.Error()
	}
	text, _ := json.Marshal(v)
	return string(text)
}

func wantIn(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func never(context.Context, *dispatch.Call) bool { return false }

func refuse(context.Context, *dispatch.Call) error { return dispatch.Errorf(403, "refused") }

type trip struct {
	City  string     `json:"city" jsonschema:"Where to."`
	Days  int8       `json:"days"`
	Cheap *bool      `json:"cheap"`
	From  *time.Time `json:"from"`
}

func plan(_ context.Context, _ *dispatch.Call, args trip) (string, error) {
	return strings.ReplaceAll(shown(args, nil), `"`, ""), nil
}

func get(t *testing.T, c *dispatch.Client, name string, arguments map[string]string) string {
	return shown(dispatch.Do(t.Context(), c, tables.GetPrompt, &mcptypes.GetPromptRequestParams{Name: name, Arguments: arguments}))
}

func TestArguments(t *testing.T) {
	router := dispatch.NewRouter(nil, dispatch.Config{})
	set := promptset.Register(router, promptset.Func("plan", "Plans a trip.", plan))
	definition := shown(set.Definitions()[0], router.Err())
	wantIn(t, definition, `[{"name":"city","description":"Where to.","required":true},{"name":"days","required":true},{"name":"cheap"},{"name":"from"}]`)
	wiretest.AtEachRevision(t, router, func(t *testing.T, _ eras.Revision, c *dispatch.Client) {
		for want, arguments := range map[string]map[string]string{
			"{city:,days:3,cheap:false,from:null}":                                       {"city": "", "days": "3", "cheap": "false", "from": ""},
			`-32602 invalid arguments for the prompt "plan": it needs "city" and "days"`: nil,
			`no argument "cheep" (did you mean "cheap"?)`:                                {"city": "", "days": "3", "cheep": "true"},
			`"days" cannot be "300": want an integer`:                                    {"city": "", "days": "300"},
			`"days" cannot be ""`:                                                        {"city": "", "days": ""},
			`"from" cannot be "noon"`:                                                    {"city": "", "days": "3", "from": "noon"},
		} {
			wantIn(t, get(t, c, "plan", arguments), want)
		}
		wantIn(t, get(t, c, "Plan", nil), "-32602 unknown prompt")

		args := trip{City: "Faro", Cheap: new(false), From: new(time.Unix(0, 0).UTC())}
		wantIn(t, shown(promptset.Define[trip](definition).Get(t.Context(), c, args)), "{city:Faro,days:0,cheap:false,from:1970-01-01T00:00:00Z}")
		wantIn(t, shown(promptset.Define[map[string]string](definition).Get(t.Context(), c, map[string]string{"days": "1"})), `it needs "city"`)
	})
}

func TestContentIsDowngraded(t *testing.T) {
	router := dispatch.NewRouter(nil, dispatch.Config{})
	promptset.Register(router, promptset.Func("listen", "", func(context.Context, *dispatch.Call, struct{}) ([]mcptypes.PromptMessage, error) {
		return []mcptypes.PromptMessage{{Role: mcptypes.RoleUser, Content: &mcptypes.AudioContent{MIMEType: "audio/wav"}}}, nil
	}))
	wiretest.AtEachRevision(t, router, func(t *testing.T, rev eras.Revision, c *dispatch.Client) {
		wantIn(t, get(t, c, "listen", nil), map[bool]string{true: `"type":"text"`, false: `"type":"audio"`}[rev == eras.V20241105])
	})
}

func TestCompletionAccessAndPaging(t *testing.T) {
	entry := func(name string) promptset.Entry {
		return promptset.Func(name, "", plan).Complete("city", func(_ context.Context, _ *dispatch.Call, typed string, settled map[string]string) ([]string, error) {
			return []string{typed + settled["days"]}, nil
		})
	}
	router := dispatch.NewRouter(nil, dispatch.Config{PageSize: 1})
	set := promptset.Register(router, entry("refused").Authorize(refuse), entry("hidden").VisibleIf(never), entry("open"), entry("gone"))
	set.Remove("gone")
	c := wiretest.Dial(router)
	defer c.Close()
	complete := func(ref mcptypes.CompletionReference, argument string) string {
		return shown(dispatch.Do(t.Context(), c, tables.Complete, &mcptypes.CompleteRequestParams{
			Ref: ref, Argument: mcptypes.CompletionArgument{Name: argument, Value: "Fa"},
			Context: &mcptypes.CompletionContext{Arguments: map[string]string{"days": "3"}},
		}))
	}
	wantIn(t, complete(&mcptypes.PromptReference{Name: "open"}, "city"), `"values":["Fa3"]`)
	wantIn(t, complete(&mcptypes.PromptReference{Name: "open"}, "days"), `"values":[]`)
	wantIn(t, complete(&mcptypes.ResourceTemplateReference{URI: "a:{b}"}, "b"), "-32602")
	for name, want := range map[string]string{"hidden": "-32602 unknown prompt", "gone": "-32602 unknown prompt", "refused": "403 refused"} {
		wantIn(t, complete(&mcptypes.PromptReference{Name: name}, "city"), want)
		wantIn(t, get(t, c, name, map[string]string{"city": "", "days": "1"}), want)
	}
	var names []string
	for page, err := range dispatch.Pages(t.Context(), c, tables.ListPrompts, nil) {
		if err != nil || len(page.Prompts) != 1 {
			t.Fatal(page, err)
		}
		names = append(names, page.Prompts[0].Name)
	}
	wantIn(t, fmt.Sprint(names), "[open refused]")
}

func entryOf[Args any](definition string) promptset.Entry {
	return promptset.Define[Args](definition).Handle(func(context.Context, *dispatch.Call, Args) (*mcptypes.GetPromptResult, error) { return nil, nil })
}

func TestNewNamesEveryFault(t *testing.T) {
	const one = `{"name":"p","arguments":[{"name":"dry_run"}]}`
	faults := map[string]promptset.Entry{
		"/name":                   entryOf[struct{}](`{}`),
		`two arguments named "a"`: entryOf[map[string]string](`{"name":"p","arguments":[{"name":"a"},{"name":"a"}]}`),
		`has no field for the argument "dry_run"`:   entryOf[struct{}](one),
		"no argument would fill the field Force":    entryOf[struct{ DryRun, Force bool }](one),
		"cannot be read from text":                  entryOf[struct{ DryRun []string }](one),
		"int cannot hold the arguments":             entryOf[int](one),
		`a nil handler for the prompt "n"`:          promptset.Func[trip, string]("n", "", nil),
		`unknown name "cty" (did you mean "city"?)`: promptset.Func("c", "", plan).Complete("cty", dispatch.CompleteFrom()),
		"is empty": promptset.Entry{}.Complete("a", nil),
	}
	var entries []promptset.Entry
	for _, entry := range faults {
		entries = append(entries, entry)
	}
	_, err := promptset.New(entries...)
	for want := range faults {
		wantIn(t, fmt.Sprint(err), want)
	}
}
