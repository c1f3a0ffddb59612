// Package headers builds and verifies the HTTP headers that mirror an MCP
// request's body: MCP-Protocol-Version, Mcp-Method, Mcp-Name and Mcp-Param-*.
//
// A proxy routes on the headers and a server acts on the body, so the two must
// never differ. A client calls [Set] for each standard header and a server
// calls [Verify]. The Mcp-Param-* headers depend on the tool: [Compile] reads
// its x-mcp-header annotations once, and the [Bindings] do the same two jobs
// for each call. Text that a header cannot hold travels in the protocol's
// base64 form, so no value can break out of its header.
//
// Headers are a plain map[string][]string, to which an http.Header is
// assignable, so a stdio program never links net/http. Names match in any case.
package headers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

// The protocol's header names, spelled as net/http keys them.
const (
	ProtocolVersion = "Mcp-Protocol-Version"
	Method          = "Mcp-Method"
	Name            = "Mcp-Name"
	ParamPrefix     = "Mcp-Param-"

	// The legacy era alone uses these two.
	SessionID   = "Mcp-Session-Id"
	LastEventID = "Last-Event-Id"
)

// A MismatchError reports a header that is missing, repeated, malformed or at
// odds with the body. A server answers it with HTTP 400 and code -32020.
type MismatchError struct {
	Header string // the header's name
	Reason string // what is wrong, with the peer's text quoted and shortened
}

func (e *MismatchError) Error() string {
	return "header mismatch: " + e.Header + " " + e.Reason
}

func mismatch(name, format string, args ...any) error {
	return &MismatchError{Header: name, Reason: fmt.Sprintf(format, args...)}
}

// Get returns the text that the named header carries: trimmed and, for
// Mcp-Name and Mcp-Param-*, taken out of the base64 form.
//
// A malformed header is a [*MismatchError]. So is a repeated one, even with
// equal values, because proxies disagree on which of them counts.
func Get(h map[string][]string, name string) (value string, present bool, err error) {
	count := 0
	for key, values := range h {
		if len(values) > 0 && sameName(key, name) {
			value = values[0]
			count += len(values)
		}
	}
	if count == 0 {
		return "", false, nil
	}
	if count > 1 {
		return "", true, mismatch(name, "is sent %d times; send it once", count)
	}
	value = trimSpace(value)
	if !isFieldValue(value) {
		return "", true, mismatch(name, "holds a character that is not visible ASCII: %s", peertext.Quote(value))
	}
	if allowsBase64(name) {
		if value, err = decode(value); err != nil {
			return "", true, mismatch(name, "%v", err)
		}
	}
	return value, true, nil
}

// Verify checks that the named header is sent once and carries body, the value
// that the request's body has for it. Any error is a [*MismatchError].
func Verify(h map[string][]string, name, body string) error {
	return verify(h, name, mirrored{text: body})
}

func verify(h map[string][]string, name string, body mirrored) error {
	value, present, err := Get(h, name)
	switch {
	case err != nil:
		return err
	case !present:
		return mismatch(name, "is missing; the body has %s", peertext.Quote(body.text))
	case !body.matches(value):
		return mismatch(name, "is %s but the body has %s", peertext.Quote(value), peertext.Quote(body.text))
	}
	return nil
}

// Set makes value the only value of the named header. Mcp-Name and Mcp-Param-*
// carry any text. Other headers have no base64 form, so for them a value that
// is not plain ASCII is an error. After an error h is unchanged.
func Set(h map[string][]string, name, value string) error {
	switch {
	case h == nil:
		return errNilMap
	case !isToken(name):
		return fmt.Errorf("headers: %s is not a header name", peertext.Quote(name))
	case !allowsBase64(name) && !isPlain(value):
		return fmt.Errorf("headers: %s cannot carry %s: it takes only visible ASCII, with no space at either end", name, peertext.Quote(value))
	}
	if allowsBase64(name) {
		value = encode(value)
	}
	maps.DeleteFunc(h, func(key string, _ []string) bool { return sameName(key, name) })
	h[canonical(name)] = []string{value}
	return nil
}

const errNilMap = constError("headers: cannot set a header in a nil map")

type constError string

func (e constError) Error() string { return string(e) }

// AllowList returns the request headers that a browser must be allowed to send
// to call the given tools in either era, sorted: the value of
// Access-Control-Allow-Headers. CORS has no wildcard for a prefix, so each
// Mcp-Param-* header is listed.
func AllowList(tools ...*Bindings) []string {
	names := []string{"Accept", "Authorization", "Content-Type", LastEventID, Method, Name, ProtocolVersion, SessionID}
	for _, tool := range tools {
		for binding := range tool.All() {
			names = append(names, binding.Header)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func allowsBase64(name string) bool { return sameName(name, Name) || isParam(name) }

func isParam(name string) bool {
	return len(name) > len(ParamPrefix) && sameName(name[:len(ParamPrefix)], ParamPrefix)
}

// sameName compares lengths first: that is quick, and it keeps Unicode's case
// folding from matching the Kelvin sign with an ASCII K.
func sameName(a, b string) bool {
	return len(a) == len(b) && (a == b || strings.EqualFold(a, b))
}

// canonical spells a token as net/http keys it, so http.Header.Get finds it.
func canonical(token string) string {
	name := []byte(strings.ToLower(token))
	for i, c := range name {
		if 'a' <= c && c <= 'z' && (i == 0 || name[i-1] == '-') {
			name[i] -= 'a' - 'A'
		}
	}
	return string(name)
}
