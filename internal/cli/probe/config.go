package probe

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mcpwire/mcpwire/internal/english"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/textfile"
	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// A Config is the list of servers in a host's configuration. No error of its
// repeats a value from the file.
type Config struct {
	path    string
	servers []jsonfile.Value
}

var syntaxPlace = regexp.MustCompile(`line (\d+), column (\d+)`)

// ReadConfig reads the content of the file at a path, which may have comments and trailing commas.
func ReadConfig(path string, data []byte) (*Config, error) {
	text, err := hujson.Standardize(append(textfile.Decode(data), '\n'))
	if err != nil {
		if place := syntaxPlace.FindStringSubmatch(err.Error()); place != nil {
			path += ":" + place[1] + ":" + place[2]
		}
		return nil, fmt.Errorf("%s: this is not JSON, even with comments and trailing commas allowed", path)
	}
	root, err := jsonfile.Read(path, text)
	if err != nil {
		return nil, err
	}
	c := &Config{path: path}
	for _, at := range [][]string{{"mcpServers"}, {"servers"}, {"mcp", "servers"}} {
		if list := root.Find(at...); list.Kind() == jsonfile.Object {
			c.servers = append(c.servers, list.Children()...)
		}
	}
	if len(c.servers) == 0 {
		return nil, fmt.Errorf(`%s: no server is listed in an object "mcpServers" or "servers"`, path)
	}
	return c, nil
}

// Targets returns the servers with the given names, or without any all that are
// not disabled. One that cannot be started as it is written fails when it is probed.
func (c *Config) Targets(names []string) (targets []*Target, err error) {
	var known []string
	for _, server := range c.servers {
		known = append(known, server.Name())
		disabled := server.Find("disabled").IsTrue() || server.Find("enabled").IsFalse()
		if slices.Contains(names, server.Name()) || len(names) == 0 && !disabled {
			targets = append(targets, c.target(server))
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s lists no server %s%s", c.path, peertext.Quote(name), english.DidYouMean(name, known))
		}
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("every server in %s is disabled: name one to probe it", c.path)
	}
	return targets, nil
}

func (c *Config) target(server jsonfile.Value) *Target {
	e := &entry{Value: server, workspace: c.workspace()}
	t, err := e.target()
	if err = cmp.Or(e.err, err); err != nil {
		t = &Target{label: filepath.Base(c.path), unusable: err}
	}
	t.Name, t.secrets = server.Name(), append(t.secrets, e.secrets...)
	return t
}

// workspace returns the project's folder, in which an editor keeps the file in a hidden one.
func (c *Config) workspace() string {
	dir, _ := filepath.Abs(filepath.Dir(c.path)) // without a working folder, nothing starts
	if strings.HasPrefix(filepath.Base(dir), ".") {
		return filepath.Dir(dir)
	}
	return dir
}

// An entry reads one server's settings, and keeps the first fault.
type entry struct {
	jsonfile.Value
	workspace string
	secrets   secrets
	err       error
}

func (e *entry) fail(at jsonfile.Value, format string, args ...any) {
	e.err = cmp.Or(e.err, at.At().Errorf(format, args...))
}

func (e *entry) target() (*Target, error) {
	command := e.text(e.Find("command"))
	endpoint := cmp.Or(e.text(e.Find("url")), e.text(e.Find("serverUrl")), e.text(e.Find("httpUrl")))
	switch {
	case command != "":
		return e.commandTarget(command), nil
	case endpoint == "":
		return nil, e.At().Errorf(`has neither a "command" nor a "url"`)
	}
	var lines []string
	for _, header := range e.children("headers", jsonfile.Object) {
		lines = append(lines, header.Name()+": "+e.text(header))
	}
	return urlTarget(endpoint, lines)
}

func (e *entry) commandTarget(command string) *Target {
	t := &Target{label: filepath.Base(command), args: []string{command}, dir: e.text(e.Find("cwd")), env: e.envFile()}
	for _, arg := range e.children("args", jsonfile.Array) {
		t.args = append(t.args, e.text(arg))
	}
	for _, variable := range e.children("env", jsonfile.Object) {
		if variable.Kind() != jsonfile.Null {
			t.env = append(t.env, variable.Name()+"="+e.text(variable))
		}
	}
	for _, variable := range t.env {
		name, value, _ := strings.Cut(variable, "=")
		e.secrets.addVariable(name, value)
	}
	t.shownArgs = e.secrets.addArguments(t.args[1:])
	return t
}

func (e *entry) envFile() (env []string) {
	path := e.text(e.Find("envFile"))
	if path == "" {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.workspace, path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		e.fail(e.Find("envFile"), "%v", err)
	}
	for line := range strings.Lines(string(textfile.Decode(data))) {
		name, value, found := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if found && !strings.HasPrefix(name, "#") {
			env = append(env, strings.TrimSpace(name)+"="+strings.Trim(value, ` "'`))
		}
	}
	return env
}

func (e *entry) children(member string, want jsonfile.Kind) []jsonfile.Value {
	value := e.Find(member)
	if value.Exists() && value.Kind() != jsonfile.Null && value.Kind() != want {
		e.fail(value, "must be %v", want)
		return nil
	}
	return value.Children()
}

var variable = regexp.MustCompile(`\$\{(?:(\w+):)?([\w.][\w.-]*)(:-[^}]*)?\}`)

// text returns a scalar's text with its variables replaced, or "" if it is absent.
func (e *entry) text(value jsonfile.Value) string {
	switch {
	case !value.Exists() || value.Kind() == jsonfile.Null:
		return ""
	case value.Kind() == jsonfile.Object || value.Kind() == jsonfile.Array:
		e.fail(value, "must be a string")
		return ""
	case value.Kind() != jsonfile.String:
		return string(value.Source())
	}
	return variable.ReplaceAllStringFunc(value.Text(), func(reference string) string {
		parts := variable.FindStringSubmatch(reference)
		text, err := e.expand(parts[1], parts[2], parts[3])
		if err != nil {
			e.fail(value, "%v", err)
		}
		return text
	})
}

// expand returns the value of ${NAME}, ${env:NAME} or ${NAME:-fallback}, or of an editor's own variable.
func (e *entry) expand(scope, name, fallback string) (string, error) {
	switch {
	case scope == "" && name == "workspaceFolder":
		return e.workspace, nil
	case scope == "" && name == "userHome":
		return os.UserHomeDir()
	}
	// A host asks its user for an input. Here the environment has it.
	value, isSet := os.LookupEnv(name)
	switch {
	case value == "" && fallback != "":
		value = strings.TrimPrefix(fallback, ":-")
	case !isSet:
		return "", fmt.Errorf("needs the environment variable %s, which is not set", name)
	}
	e.secrets.addVariable(name, value)
	return value, nil
}

// isConfig reports whether a path names a host's configuration.
func isConfig(path string) bool {
	const largest = 16 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	data, _ := os.ReadFile(path) // what cannot be read is no configuration
	_, err := ReadConfig(path, data)
	return err == nil
}
