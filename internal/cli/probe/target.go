package probe

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

// A Target is a server to probe.
type Target struct {
	name    string
	open    func() (dispatch.Carrier, error)
	secrets secrets
}

// NewTarget returns the server that args name: one URL, or a command and its
// arguments. Each header is "Name: value". An error repeats no argument that
// might be a secret.
func NewTarget(args, headerLines []string) (*Target, error) {
	switch {
	case len(args) == 0:
		return nil, errors.New("name a URL, or a command after --")
	case len(args) == 1 && strings.Contains(args[0], "://"):
		return urlTarget(args[0], headerLines)
	case len(headerLines) > 0:
		return nil, errors.New("-header goes with one URL and no other argument: quote each header as a whole")
	case strings.Contains(args[0], "://"):
		return nil, errors.New("a URL takes no other argument")
	}
	if _, err := exec.LookPath(args[0]); err != nil && strings.ContainsAny(args[0][len(filepath.VolumeName(args[0])):], ":?") {
		return nil, errors.New("the target is no program, and a URL must start with http:// or https://")
	} else if err != nil {
		return nil, err
	}
	return &Target{name: filepath.Base(args[0]), open: func() (dispatch.Carrier, error) { return startChild(args) }}, nil
}

func urlTarget(endpoint string, headerLines []string) (*Target, error) {
	u, err := url.Parse(endpoint)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("the URL is not a valid http or https URL")
	}
	header := http.Header{}
	for i, line := range headerLines {
		name, value, err := parseHeader(line)
		if err != nil {
			return nil, fmt.Errorf("header %d %w", i+1, err)
		}
		header.Add(name, value)
	}
	t := &Target{secrets: secretsOf(u, header)}
	t.name = u.Scheme + "://" + u.Host + t.secrets.hide(u.EscapedPath())
	t.open = func() (dispatch.Carrier, error) {
		return streamable.NewCarrier(endpoint, streamable.CarrierOptions{Header: header})
	}
	return t, nil
}

func parseHeader(line string) (name, value string, err error) {
	name, value, found := strings.Cut(line, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case !found || name == "" || strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/;<=>?@[\]{}`, c) }):
		return "", "", errors.New(`is not of the form "Name: value"`)
	case value == "":
		return "", "", errors.New("has no value")
	case strings.ContainsFunc(value, func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }):
		return "", "", errors.New("has a control character in its value")
	}
	return name, value, nil
}
