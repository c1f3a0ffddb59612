package main

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/internal/cli/signin"
	"github.com/mcpwire/mcpwire/internal/textfile"
)

// newTarget reads a server's URL or command, and the values of -header.
func newTarget(args, headers []string, con console) (*probe.Target, error) {
	lines, err := headerLines(headers, con)
	if err != nil {
		return nil, err
	}
	target, err := probe.NewTarget(args, lines)
	if err != nil {
		return nil, usageError{err}
	}
	return target, nil
}

// headerLines replaces each @FILE among the values of -header with the file's lines.
func headerLines(headers []string, con console) (lines []string, err error) {
	for _, header := range headers {
		more := []string{header}
		if path, inFile := strings.CutPrefix(header, "@"); inFile {
			if more, err = parseFile(path, con, nonBlankLines); err != nil {
				return nil, err
			}
		}
		lines = append(lines, more...)
	}
	return lines, nil
}

func nonBlankLines(_ string, data []byte) ([]string, error) {
	lines := strings.FieldsFunc(string(textfile.Decode(data)), func(c rune) bool { return c == '\n' || c == '\r' })
	return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" }), nil
}

// signIn returns nil without -oauth.
func signIn(oauth *signin.Flags, target *probe.Target, con console) (*signin.Session, error) {
	if err := oauth.Check(target.Endpoint(), target.Header()); err != nil {
		return nil, usageError{err}
	}
	if !oauth.Enabled {
		return nil, nil
	}
	return oauth.Start(context.Background(), target.Endpoint(), target.Header(), con.stderr)
}
