package skillset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/textfile"
)

// These bound the front matter, as YAML and again once its aliases are expanded.
const (
	maxFrontmatterBytes = 64 << 10
	maxFrontmatterDepth = 64
)

// frontmatterOf returns the YAML between the first two lines of dashes in a SKILL.md, as JSON.
func frontmatterOf(content []byte) ([]byte, error) {
	text := textfile.Decode(content)
	end := 0
	for line := range bytes.Lines(text) {
		isFence := string(bytes.TrimRight(line, " \t\r\n")) == "---"
		switch {
		case end == 0 && !isFence:
			return nil, errNoFrontmatter
		case end > maxFrontmatterBytes:
			return nil, errTooLarge
		case end > 0 && isFence:
			return toJSON(text[:end]) // with the first fence, so that messages have the file's line numbers
		}
		end += len(line)
	}
	return nil, errNoFrontmatter
}

var (
	errNoFrontmatter = errors.New("it must start with front matter: a line of ---, YAML with a name and a description, and another line of ---")
	errTooLarge      = fmt.Errorf("the front matter is longer than %d KiB, or nested more than %d deep", maxFrontmatterBytes>>10, maxFrontmatterDepth)
)

func toJSON(text []byte) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("the front matter: %w", err)
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errNoFrontmatter
	}
	return appendNode(nil, document.Content[0], 0)
}

// appendNode keeps the author's order, and a date's spelling. Decoding into a map would lose both.
func appendNode(dst []byte, n *yaml.Node, depth int) (_ []byte, err error) {
	if len(dst) > 2*maxFrontmatterBytes || depth > maxFrontmatterDepth {
		return nil, errTooLarge
	}
	switch n.Kind {
	case yaml.AliasNode:
		return appendNode(dst, n.Alias, depth+1)
	case yaml.MappingNode:
		return appendMapping(dst, n, depth)
	case yaml.SequenceNode:
		dst = append(dst, '[')
		for _, item := range n.Content {
			if dst, err = appendNode(dst, item, depth+1); err != nil {
				return nil, err
			}
			dst = append(dst, ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), ']'), nil
	}
	switch n.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
		return appendScalar(dst, n)
	}
	return genrt.AppendText(dst, n.Value), nil
}

func appendMapping(dst []byte, n *yaml.Node, depth int) (_ []byte, err error) {
	dst = append(dst, '{')
	seen := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		// Parsers disagree on merge keys, so a host's check of the entry could fail.
		if key.Kind != yaml.ScalarNode || key.ShortTag() == "!!merge" || seen[key.Value] {
			return nil, fmt.Errorf("line %d: a key must be plain text, and appear once", key.Line)
		}
		seen[key.Value] = true
		if dst, err = appendNode(append(genrt.AppendText(dst, key.Value), ':'), n.Content[i+1], depth+1); err != nil {
			return nil, err
		}
		dst = append(dst, ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), '}'), nil
}

func appendScalar(dst []byte, n *yaml.Node) ([]byte, error) {
	if n.Style == 0 && json.Valid([]byte(n.Value)) {
		return append(dst, n.Value...), nil // with all its digits
	}
	var value any
	err := n.Decode(&value)
	text, unwritable := json.Marshal(value)
	if err != nil || unwritable != nil {
		return nil, fmt.Errorf("line %d: JSON has no such value: put it in quotes", n.Line)
	}
	return append(dst, text...), nil
}
