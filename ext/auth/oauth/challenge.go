package oauth

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// A need is what a request wants of a new token.
type need struct {
	reason      reason
	metadataURL string // as the challenge has it, or empty
	scope       string // with spaces between
}

type reason int

const (
	expiring     reason = iota // the token is about to expire: refresh it, and do no more
	refused                    // it got a 401: refresh it if that works, and else get a new grant
	refusedAgain               // it got a 401 though it was just refreshed: get a new grant
	lacksScope                 // it lacks a scope: get a new grant
)

// needAfter reports whether a new token may get a better response than the one in s did.
func needAfter(resp *http.Response, s *state, justRenewed bool) (need, bool) {
	if resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
		return need{}, false
	}
	params := bearerParams(strings.Join(resp.Header.Values("WWW-Authenticate"), ","))
	n := need{refused, params["resource_metadata"], params["scope"]}
	switch {
	case params["error"] == "insufficient_scope":
		// Asking again for what was not granted would only pester the user.
		n.reason = lacksScope
		return n, s.Token.AccessToken == "" || len(union(s.Scopes, strings.Fields(n.scope))) > len(s.Scopes)
	case resp.StatusCode == http.StatusForbidden:
		return n, false
	case justRenewed:
		n.reason = refusedAgain
		return n, s.refreshed
	}
	return n, true
}

// challengePart matches a scheme, or a parameter with its value quoted or bare (RFC 9110, 11.6.1).
var challengePart = regexp.MustCompile(`([^\s,="]+)(\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?`)

var quotedPair = regexp.MustCompile(`\\(.)`)

// bearerParams returns the parameters of the first Bearer challenge, by their names in lower case.
func bearerParams(header string) map[string]string {
	const maxParts = 100
	var params map[string]string
	for _, part := range challengePart.FindAllStringSubmatch(header, maxParts) {
		switch name, isScheme := strings.ToLower(part[1]), part[2] == ""; {
		case isScheme && params != nil:
			return params
		case isScheme && name == "bearer":
			params = map[string]string{}
		case params != nil:
			params[name] = quotedPair.ReplaceAllString(part[3], "$1") + part[4]
		}
	}
	return params
}

// union returns the scopes sorted, each once.
func union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}
