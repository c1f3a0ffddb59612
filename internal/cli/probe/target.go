package probe

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Target is a server to probe.
type Target struct {
	// Name is what a configuration calls the server, or empty.
	Name string

	label    string // its URL or program, without secrets
	secrets  secrets
	unusable error // why its entry in a configuration cannot be followed

	endpoint string
	header   http.Header

	args, shownArgs []string
	env             []string // beside the probe's own
	dir             string
}

// Endpoint returns the target's URL, or "" if it is a command.
func (t *Target) Endpoint() string { return t.endpoint }

// Header returns the headers to send to its URL.
func (t *Target) Header() http.Header { return t.header }

// Action says what a probe of the target does, without its secrets.
func (t *Target) Action() string {
	switch {
	case t.unusable != nil:
		return "not starting it"
	case t.endpoint != "":
		return "calling " + t.secrets.hide(t.label)
	}
	return t.secrets.hide("starting " + strings.Join(append(t.args[:1:1], t.shownArgs...), " "))
}

// command returns the command that starts the server. As a host does, it looks
// for the program on the server's own PATH.
func (t *Target) command() *exec.Cmd {
	program := t.args[0]
	for _, variable := range t.env {
		if path, isPath := strings.CutPrefix(variable, "PATH="); isPath && filepath.Base(program) == program {
			for _, dir := range slices.Backward(filepath.SplitList(path)) {
				if found, err := exec.LookPath(filepath.Join(dir, t.args[0])); err == nil {
					program = found
				}
			}
		}
	}
	cmd := exec.Command(program, t.args[1:]...)
	cmd.Dir = t.dir
	cmd.Env = append(cmd.Environ(), t.env...)
	return cmd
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
	if isConfig(args[0]) {
		return nil, fmt.Errorf("%s is a host's configuration, and no server: give it with -config", args[0])
	}
	if _, err := exec.LookPath(args[0]); err != nil && strings.ContainsAny(args[0][len(filepath.VolumeName(args[0])):], ":?") {
		return nil, errors.New("the target is no program, and a URL must start with http:// or https://")
	} else if err != nil {
		return nil, err
	}
	return &Target{label: filepath.Base(args[0]), args: args}, nil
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
	t := &Target{endpoint: endpoint, header: header, secrets: secretsOf(u, header)}
	t.label = u.Scheme + "://" + u.Host + t.secrets.hide(u.EscapedPath())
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
