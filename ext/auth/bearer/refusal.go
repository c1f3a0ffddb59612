package bearer

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// A refusal is an error response of RFC 6750. Its words are never a peer's.
type refusal struct {
	status      int
	code        string // empty if no token was judged
	description string
	scopes      []string // needed besides those of the Config
}

func invalidToken(description string) *refusal {
	return &refusal{status: http.StatusUnauthorized, code: "invalid_token", description: description}
}

func insufficientScope(scopes []string) *refusal {
	return &refusal{http.StatusForbidden, "insufficient_scope", "the token lacks a scope that this request needs", scopes}
}

func (g *Guard) refuse(w http.ResponseWriter, r *refusal) {
	if r.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	} else {
		w.Header().Set("WWW-Authenticate", g.challenge(r))
	}
	w.Header().Set("Cache-Control", "no-store")
	body, _ := json.Marshal(struct { // strings always encode
		Error       string `json:"error,omitzero"`
		Description string `json:"error_description"`
	}{r.code, r.description})
	writePublic(w, r.status, body)
}

func (g *Guard) challenge(r *refusal) string {
	text := fmt.Sprintf("Bearer resource_metadata=%q", resourceurl.Origin(g.resource)+g.MetadataPath())
	if scopes := slices.Concat(g.config.Scopes, r.scopes); len(scopes) > 0 {
		slices.Sort(scopes)
		text += fmt.Sprintf(", scope=%q", strings.Join(slices.Compact(scopes), " "))
	}
	if r.code != "" {
		text += fmt.Sprintf(", error=%q, error_description=%q", r.code, r.description)
	}
	return text
}

// writePublic lets any web page read the response, which only says how to get a token.
func writePublic(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Expose-Headers", "WWW-Authenticate")
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	w.Write(body) // there is nobody to tell if the client has gone
}

// answerPreflight lets a page try. A preflight has no token, so it must not reach the
// next handler. The request that follows needs one, and the transport checks its Origin.
func answerPreflight(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	w.Header()["Access-Control-Allow-Headers"] = r.Header["Access-Control-Request-Headers"]
	w.WriteHeader(http.StatusNoContent)
}
