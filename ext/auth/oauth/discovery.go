package oauth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/ext/auth"
	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// maxDocument bounds metadata and registrations. Package oauth2 bounds token responses alike.
const maxDocument = 1 << 20

var errNoDocument = errors.New("there is none")

// discover fetches and checks the metadata of the resource, and of one of its authorization servers.
func (t *Transport) discover(ctx context.Context, metadataURL, preferredIssuer string) (*auth.ProtectedResourceMetadata, *auth.AuthorizationServerMetadata, error) {
	resource, err := t.fetchResource(ctx, metadataURL)
	if err != nil {
		return nil, nil, fmt.Errorf("the server's metadata: %w", err)
	}
	// The document's schema demands one.
	issuer := resource.AuthorizationServers[max(0, slices.Index(resource.AuthorizationServers, preferredIssuer))]
	server, err := t.fetchIssuer(ctx, issuer)
	if err != nil {
		return nil, nil, fmt.Errorf("the metadata of the authorization server %.200q: %w", issuer, err)
	}
	return resource, server, nil
}

func (t *Transport) fetchResource(ctx context.Context, metadataURL string) (*auth.ProtectedResourceMetadata, error) {
	origin := resourceurl.Origin(t.server)
	atRoot := origin + resourceurl.MetadataPath
	places := []string{metadataURL}
	if metadataURL == "" {
		places = []string{atRoot + resourceurl.Path(t.server), atRoot}
	}
	resource := new(auth.ProtectedResourceMetadata)
	found, err := t.fetchFirst(ctx, places, resource)
	switch {
	case errors.Is(err, errNoDocument) && metadataURL == "":
		// At 2025-03-26 a server has no such document, and its origin is the issuer.
		return &auth.ProtectedResourceMetadata{Resource: resourceurl.Canonical(t.server), AuthorizationServers: []string{origin}}, nil
	case err != nil:
		return nil, err
	case found == atRoot && resource.CheckResource(origin) == nil: // the identifier from which that URL is built
		return resource, nil
	}
	return resource, resource.CheckResource(t.server.String())
}

func (t *Transport) fetchIssuer(ctx context.Context, issuer string) (*auth.AuthorizationServerMetadata, error) {
	u, err := resourceurl.Parse(issuer)
	if err != nil {
		return nil, fmt.Errorf("the issuer %w", err)
	}
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	origin, path := resourceurl.Origin(u), resourceurl.Path(u)
	server := new(auth.AuthorizationServerMetadata)
	if _, err := t.fetchFirst(ctx, []string{origin + oauth + path, origin + openID + path, origin + path + openID}, server); err != nil {
		return nil, err
	}
	if err := server.CheckIssuer(issuer); err != nil {
		return nil, err
	}
	if server.GetTokenEndpoint() == "" {
		return nil, errors.New("it has no token_endpoint")
	}
	// A local server may have a remote issuer, which must not lead back here.
	for _, endpoint := range []string{server.GetAuthorizationEndpoint(), server.GetTokenEndpoint(), server.GetRegistrationEndpoint()} {
		if endpoint != "" {
			if _, err := checkURL(endpoint, t.guard.limitFor(u)); err != nil {
				return nil, err
			}
		}
	}
	return server, nil
}

// fetchFirst reads the document at the first of the URLs that has one, and returns that URL.
func (t *Transport) fetchFirst(ctx context.Context, urls []string, document json.Unmarshaler) (string, error) {
	var tried []string
	for _, url := range slices.Compact(urls) {
		status, body, err := t.exchange(ctx, http.MethodGet, url, nil)
		body = bytes.TrimPrefix(body, []byte("\ufeff"))
		switch {
		case err != nil:
			return "", err
		case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
			return "", fmt.Errorf("%.200q answered %d", url, status)
		case status != http.StatusOK:
			tried = append(tried, fmt.Sprintf("%.200q answered %d", url, status))
		case !json.Valid(body): // as when a site has one page for every path
			tried = append(tried, fmt.Sprintf("%.200q is not JSON", url))
		default:
			if err := document.UnmarshalJSON(body); err != nil {
				// Not wrapped, or a dispatch.Client would take it for a fault in a frame.
				return "", fmt.Errorf("%.200q is not valid: %v", url, err)
			}
			return url, nil
		}
	}
	return "", fmt.Errorf("%w: %s", errNoDocument, strings.Join(tried, ", "))
}

// exchange makes one request for JSON to a URL that a document or a challenge has named.
func (t *Transport) exchange(ctx context.Context, method, url string, body []byte) (status int, response []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, fmt.Errorf("%.200q is not a URL", url)
	}
	req.Header.Set("Accept", "application/json")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := t.guard.client().Do(req)
	if err != nil {
		return 0, nil, fmt.Errorf("%.200q: %w", url, cmp.Or(errors.Unwrap(err), err)) // without the URL at full length
	}
	defer resp.Body.Close()
	response, err = io.ReadAll(io.LimitReader(resp.Body, maxDocument+1))
	if err != nil {
		return 0, nil, fmt.Errorf("reading %.200q: %v", url, err)
	}
	if len(response) > maxDocument && resp.StatusCode/100 == 2 {
		return 0, nil, fmt.Errorf("%.200q is longer than the limit of %d bytes", url, maxDocument)
	}
	return resp.StatusCode, response, nil
}
