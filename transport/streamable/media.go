package streamable

import (
	"net/http"
	"strings"
)

const (
	jsonType        = "application/json"
	eventStreamType = "text/event-stream"
	byteOrderMark   = "\xef\xbb\xbf"
)

// mediaType returns a Content-Type or a member of Accept without its parameters.
func mediaType(value string) string {
	name, _, _ := strings.Cut(value, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// accepts reports whether a request's Accept header, if any, lists the type. It does not weigh them.
func accepts(r *http.Request, wanted string) bool {
	values := r.Header["Accept"]
	for _, value := range values {
		for member := range strings.SplitSeq(value, ",") {
			name := mediaType(member)
			if family, wild := strings.CutSuffix(name, "*"); name == wanted || name == "*/*" || wild && strings.HasPrefix(wanted, family) {
				return true
			}
		}
	}
	return len(values) == 0
}
