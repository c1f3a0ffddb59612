package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func TestTokens(t *testing.T) {
	const resource, issuer = "https://mcp.example.com/mcp", "https://login.example.com"
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	otherKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	keys := httptest.NewServer(&oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.ES256}}})
	defer keys.Close()
	handler, err := newHandler(resource, issuer, keys.URL+"/keys")
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(handler)
	defer site.Close()

	const claims = `{"iss":"` + issuer + `","sub":"ada","aud":"` + resource + `","exp":9000000000,"scope":"mcp profile"}`
	for _, c := range []struct {
		key            *ecdsa.PrivateKey
		old, new, want string
	}{
		{key, "", "", "ada"},
		{otherKey, "", "", "401"},
		{key, "mcp.example", "other.example", "401"},
		{key, "login.example", "other.example", "401"},
		{key, "9000000000", "1000000000", "401"},
		{key, " profile", "", "403"},
	} {
		token := oidctest.SignIDToken(c.key, "k", oidc.ES256, strings.Replace(claims, c.old, c.new, 1))
		carrier, err := streamable.NewCarrier(site.URL+"/mcp", streamable.CarrierOptions{Header: http.Header{"Authorization": {"Bearer " + token}}})
		if err != nil {
			t.Fatal(err)
		}
		client := dispatch.NewClient(nil, carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "test", Version: "1"}})
		defer client.Close()
		result, err := dispatch.Do(t.Context(), client, tables.CallTool, &mcptypes.CallToolRequestParams{Name: "whoami"})
		got := fmt.Sprint(err)
		if status, ok := errors.AsType[*streamable.StatusError](err); ok {
			got = strconv.Itoa(status.StatusCode)
		} else if err == nil {
			got = result.Text()
		}
		if got != c.want {
			t.Errorf("with %q for %q: got %s, want %s", c.new, c.old, got, c.want)
		}
	}
}
