// Package media reads the media types of the HTTP transports.
package media

import (
	"net/http"
	"strings"
)

const (
	JSON          = "application/json"
	EventStream   = "text/event-stream"
	ByteOrderMark = "\xef\xbb\xbf"
)

// Type returns a Content-Type or a member of Accept without its parameters.
func Type(value string) string {
	name, _, _ := strings.Cut(value, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// Accepts reports whether a request's Accept header, if any, lists the type. It does not weigh them.
func Accepts(r *http.Request, wanted string) bool {
	values := r.Header["Accept"]
	for _, value := range values {
		for member := range strings.SplitSeq(value, ",") {
			name := Type(member)
			if family, wild := strings.CutSuffix(name, "*"); name == wanted || name == "*/*" || wild && strings.HasPrefix(wanted, family) {
				return true
			}
		}
	}
	return len(values) == 0
}
