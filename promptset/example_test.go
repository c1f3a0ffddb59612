package promptset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/dispatchtest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/promptset"
)

func Example() {
	type Review struct {
		Code     string `json:"code" jsonschema:"What to review."`
		Language string `json:"language,omitzero"`
	}
	review := func(_ context.Context, _ *dispatch.Call, r Review) (string, error) {
		return "Review this " + r.Language + " code: " + r.Code, nil
	}
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "reviews", Version: "1.0.0"}})
	promptset.Register(router,
		promptset.Func("review", "Asks for a code review.", review).Complete("language", dispatch.CompleteFrom("Go", "Rust")),
	)

	client := dispatchtest.NewClient(router, dispatch.ClientConfig{}) // or any transport
	defer client.Close()
	prompt := promptset.Define[Review](`{"name": "review", "arguments": [{"name": "code", "required": true}, {"name": "language"}]}`)
	result, err := prompt.Get(context.Background(), client, Review{Code: "x++", Language: "Go"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: Review this Go code: x++
}

func ExamplePrompt_Definition() {
	type Review struct {
		Code string `json:"code"`
	}
	definition, err := promptset.Define[Review](`{"name": "review", "arguments": [{"name": "code"}]}`).Definition()
	fmt.Println(definition.Name, err)

	_, err = promptset.Define[struct{}](`{"name": "review", "arguments": [{"name": "code"}]}`).Definition()
	fmt.Println(err)
	// Output:
	// review <nil>
	// promptset: the prompt "review": struct {} has no field for the argument "code"
}
