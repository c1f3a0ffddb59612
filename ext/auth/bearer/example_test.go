package bearer_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/auth/bearer"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func verify(context.Context, string) (*bearer.Token, error) {
	return nil, errors.New("no token is known")
}

func Example() {
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "notes", Version: "1"}})
	handler, err := streamable.NewHandler(router, streamable.Options{})
	if err != nil {
		log.Fatal(err)
	}
	guard, err := bearer.New(bearer.Config{
		Resource: "https://mcp.example.com/mcp", Issuers: []string{"https://login.example.com"},
		Scopes: []string{"notes:read"}, Verify: verify,
	})
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Handler: guard.Wrap(handler)}

	response := httptest.NewRecorder()
	server.Handler.ServeHTTP(response, httptest.NewRequest("POST", "/mcp", nil))
	fmt.Println(response.Code, response.Header().Get("WWW-Authenticate"))
	// Output: 401 Bearer resource_metadata="https://mcp.example.com/.well-known/oauth-protected-resource/mcp", scope="notes:read"
}
