package auth_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/ext/auth"
)

const (
	issuer      = "https://login.example"
	documentURL = "https://app.example/client.json"
)

// verdict checks that err is nil if ok, and else wraps kind.
func verdict(t *testing.T, input any, err error, ok bool, kind error) {
	t.Helper()
	if ok && err != nil || !ok && !errors.Is(err, kind) {
		t.Errorf("%+v: got %v, want success: %t", input, err, ok)
	}
}

func TestReadingChecks(t *testing.T) {
	resource, client := new(auth.ProtectedResourceMetadata), new(auth.ClientMetadataDocument)
	for _, c := range []struct {
		into          any
		text, pointer string
	}{
		{resource, `{"resource":"r"}`, "/authorization_servers"},
		{resource, `{"resource":"r","authorization_servers":[]}`, "/authorization_servers"},
		{resource, `{"resource":"r","authorization_servers":null}`, "/authorization_servers"},
		{resource, `{"Resource":"r","authorization_servers":["a"]}`, "/resource"},
		{resource, `{"resource":"r","resource":"s","authorization_servers":["a"]}`, "/resource"},
		{client, `{"client_id":"c","redirect_uris":[]}`, "/client_name"},
		{client, `{"client_id":"c","client_name":"n","redirect_uris":null}`, "/redirect_uris"},
		{new(auth.AuthorizationServerMetadata), `{"issuer":null,"response_types_supported":[]}`, "/issuer"},
		{new(auth.RegistrationRequest), `{"application_type":"tv"}`, "/application_type"},
		{new([]auth.RegistrationResponse), `[{"client_secret":"s"}]`, "/client_id"},
		{new(auth.RegistrationError), `{}`, "/error"},
	} {
		fault, _ := errors.AsType[*codec.Error](json.Unmarshal([]byte(c.text), c.into))
		if fault == nil || fault.Pointer != c.pointer || fault.Revision != "" {
			t.Errorf("%s: got %v, want a fault at %s", c.text, fault, c.pointer)
		}
	}
	if _, err := json.Marshal(auth.ProtectedResourceMetadata{Resource: "r"}); err == nil {
		t.Error("a resource with no authorization server was written")
	}
}

func TestDocumentsKeepWhatTheyDoNotKnow(t *testing.T) {
	var held struct{ Client, None *auth.RegistrationResponse }
	err := json.Unmarshal([]byte(`{"Client":{"client_id":"c","client_secret":null,"client_name#de":"n","n":1.10},"None":null}`), &held)
	got, _ := json.Marshal(held)
	if want := `{"Client":{"client_id":"c","client_name#de":"n","n":1.10},"None":null}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCheckResponse(t *testing.T) {
	for query, ok := range map[string][2]bool{ // if iss is not promised, and if it is
		"code=c":                           {true, false},
		"error=access_denied":              {true, false},
		"iss=https%3A%2F%2Flogin.example":  {true, true},
		"iss=":                             {},
		"iss=" + issuer + "/":              {},
		"iss=" + issuer + ":443":           {},
		"iss=https://LOGIN.example":        {},
		"iss=https://login%252Eexample":    {},
		"iss=" + issuer + "&iss=" + issuer: {},
	} {
		response, _ := url.ParseQuery(query)
		for i, promised := range []bool{false, true} {
			server := auth.AuthorizationServerMetadata{Issuer: issuer, AuthorizationResponseIssParameterSupported: &promised}
			verdict(t, query, server.CheckResponse(response), ok[i], auth.ErrIssuer)
		}
	}
}

func TestCheckCredentials(t *testing.T) {
	for c, ok := range map[auth.Credentials][2]bool{ // if the server takes no metadata documents, and if it does
		{Issuer: issuer, ClientID: "c", ClientSecret: "hush"}:    {true, true},
		{Issuer: issuer + "/", ClientID: "c"}:                    {},
		{Issuer: "https://other.example", ClientID: documentURL}: {},
		{ClientID: "c"}:                               {},
		{ClientID: documentURL}:                       {false, true},
		{ClientID: documentURL, ClientSecret: "hush"}: {},
	} {
		for i, takes := range []bool{false, true} {
			server := auth.AuthorizationServerMetadata{Issuer: issuer, ClientIDMetadataDocumentSupported: &takes}
			err := server.CheckCredentials(c)
			if verdict(t, c, err, ok[i], auth.ErrIssuer); err != nil && strings.Contains(err.Error(), "hush") {
				t.Errorf("the secret is in %q", err)
			}
		}
	}
}

func TestNothingPassesWithoutAnIssuer(t *testing.T) {
	for _, server := range []*auth.AuthorizationServerMetadata{nil, {}} {
		for i, err := range []error{
			server.CheckIssuer(""), server.CheckResponse(nil), server.CheckResponse(url.Values{"iss": {""}}),
			server.CheckCredentials(auth.Credentials{ClientID: documentURL}),
		} {
			verdict(t, i, err, false, auth.ErrIssuer)
		}
	}
}

func TestApplicationTypeFor(t *testing.T) {
	for want, lists := range map[auth.ApplicationType][]string{
		auth.ApplicationTypeNative: {"http://localhost:1/cb http://127.0.0.1/cb http://[::1]:2/", "https://LOCALHOST/", "com.example.app:/cb"},
		auth.ApplicationTypeWeb:    {"https://app.example/cb", "https://localhost.example/ https://localhost@app.example/"},
		"": {"", "/cb", "http://app.example/", "http://127.0.0.1.example/", "https:///cb", "https://app.example/#", "JavaScript:void(0)",
			"https://app.example/ http://localhost/", "http://[::1", "localhost:8080/cb", "app.example:443"},
	} {
		for _, list := range lists {
			got, err := auth.ApplicationTypeFor(strings.Fields(list)...)
			if verdict(t, list, err, want != "", auth.ErrRedirectURI); got != want {
				t.Errorf("%s is %q, want %q", list, got, want)
			}
		}
	}
}

func TestCheckURL(t *testing.T) {
	document := &auth.ClientMetadataDocument{ClientID: documentURL}
	for _, at := range []string{documentURL, documentURL + "/", documentURL + "?", "https://APP.example/client.json", ""} {
		verdict(t, at, document.CheckURL(at), at == documentURL, auth.ErrClientID)
	}
	for _, id := range []string{"", "c", "http://a.example/c", "https://a.example", "https://a.example/", "https:///c",
		"https://u@a.example/c", "https://a.example/c#", "https://a.example/x/../c", "https://a.example/%2e/c"} {
		verdict(t, id, (&auth.ClientMetadataDocument{ClientID: id}).CheckURL(id), false, auth.ErrClientID)
	}
}

func TestCheckResourceScopes(t *testing.T) {
	for list, ok := range map[string]bool{"": true, "read,not_offline_access": true, "read,offline_access": false, "read offline_access write": false} {
		verdict(t, list, auth.CheckResourceScopes(strings.Split(list, ",")...), ok, auth.ErrScope)
	}
}

func TestCheckResource(t *testing.T) {
	for resource, ok := range map[string]bool{
		"https://a.example/mcp": true, "HTTPS://A.example:443/mcp/": true, "https://a.example/mcp?key=k": true,
		"https://a.example": false, "https://a.example/MCP": false, "http://a.example/mcp": false, "https://a.example:8443/mcp": false,
		"https://a.example/mcp?key=j": false, "https://a.example/mcp#f": false, "https://u@a.example/mcp": false, "": false,
	} {
		err := (&auth.ProtectedResourceMetadata{Resource: resource}).CheckResource("https://a.example/mcp?key=k")
		if ok && err != nil || !ok && !errors.Is(err, auth.ErrResource) {
			t.Errorf("%q: got %v", resource, err)
		}
	}
}

func TestAbsentMembersOfAServer(t *testing.T) {
	var server auth.AuthorizationServerMetadata
	if err := json.Unmarshal([]byte(`{"issuer":"i","response_types_supported":[],"response_modes_supported":[]}`), &server); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(server.GetGrantTypesSupported(), server.GetTokenEndpointAuthMethodsSupported(), server.GetRevocationEndpointAuthMethodsSupported(),
		server.GetResponseModesSupported(), new(auth.AuthorizationServerMetadata).GetResponseModesSupported())
	if want := "[authorization_code implicit] [client_secret_basic] [client_secret_basic] [] [query fragment]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := server.CheckPKCE(); !errors.Is(err, auth.ErrPKCE) {
		t.Errorf("got %v", err)
	}
}
