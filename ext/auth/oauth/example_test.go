package oauth_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/ext/auth/oauth"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A desktop program acts for its user, who signs in when the server first asks.
func Example() {
	const url = "https://mcp.example.com/mcp"
	browser, err := oauth.ListenLoopback(0, func(visit string) { fmt.Println("Sign in at", visit) })
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	transport, err := oauth.NewTransport(url, oauth.Config{
		ClientName: "My host", RedirectURL: browser.RedirectURL(), Authorize: browser.Authorize,
	})
	if err != nil {
		log.Fatal(err)
	}
	carrier, err := streamable.NewCarrier(url, streamable.CarrierOptions{Client: &http.Client{Transport: transport}})
	if err != nil {
		log.Fatal(err)
	}
	client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "host", Version: "1"}})
	defer client.Close()
	// Output:
}

// A service acts for itself.
func ExampleNewTransport_clientCredentials() {
	_, err := oauth.NewTransport("https://mcp.example.com/mcp", oauth.Config{
		Credentials: auth.Credentials{Issuer: "https://login.example.com", ClientID: "reports", ClientSecret: "from the environment"},
	})
	fmt.Println(err)
	// Output: <nil>
}
