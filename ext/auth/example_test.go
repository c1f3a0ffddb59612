package auth_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/url"

	"github.com/mcpwire/mcpwire/ext/auth"
)

func Example() {
	var server auth.AuthorizationServerMetadata
	document := `{"issuer": "https://login.example", "response_types_supported": ["code"],
		"authorization_response_iss_parameter_supported": true, "userinfo_endpoint": "https://login.example/me"}`
	if err := json.Unmarshal([]byte(document), &server); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", server.Extra.Get("userinfo_endpoint"))
	fmt.Println(server.CheckIssuer("https://login.example"))
	fmt.Println(server.CheckResponse(url.Values{"code": {"c"}, "iss": {"https://other.example"}}))
	// Output:
	// "https://login.example/me"
	// <nil>
	// auth: wrong issuer: the response is from "https://other.example", but the server is "https://login.example"
}

func ExampleApplicationTypeFor() {
	request := auth.RegistrationRequest{RedirectURIs: []string{"http://127.0.0.1:3000/back"}}
	kind, err := auth.ApplicationTypeFor(request.RedirectURIs...)
	if err != nil {
		log.Fatal(err)
	}
	request.ApplicationType = &kind
	body, err := json.Marshal(request)
	fmt.Println(string(body), err)
	// Output: {"application_type":"native","redirect_uris":["http://127.0.0.1:3000/back"]} <nil>
}
