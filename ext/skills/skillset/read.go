package skillset

import (
	"context"
	"fmt"
	"net/url"
	"path"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

// ReadFile reads the file at a path in a skill, such as [skills.FileName] or
// "references/guide.md", and returns it only if [Verify] accepts it. It asks
// nothing for a file that the entry does not list.
func ReadFile(ctx context.Context, server dispatch.Peer, skill *skills.Skill, name string, opts ...dispatch.RequestOption) ([]byte, error) {
	uri, err := uriIn(skill, name)
	if err != nil {
		return nil, err
	}
	result, err := dispatch.Do(ctx, server, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: uri}, opts...)
	if err != nil {
		return nil, err
	}
	content, err := skills.Content(result, uri)
	if err != nil {
		return nil, fmt.Errorf("skillset: %w", err)
	}
	if err := Verify(skill, name, content); err != nil {
		return nil, err
	}
	return content, nil
}

// Verify checks the content of the file at a path in a skill, such as a copy
// from a cache. The entry must be valid and list the file with this size and
// digest, and a SKILL.md must have the entry's front matter. A dynamic skill has
// only that to check.
//
// Unless it is the entry that is at fault, the error wraps [skills.ErrMismatch].
// A match shows that the server agrees with itself, not that it can be trusted.
func Verify(skill *skills.Skill, name string, content []byte) error {
	_, err := uriIn(skill, name)
	if err != nil {
		return err
	}
	if record := skill.File(name); record != nil {
		err = record.Verify(content)
	}
	if err == nil && path.Clean(name) == skills.FileName {
		err = verifyFrontmatter(skill, content)
	}
	if err != nil {
		return fmt.Errorf("skillset: %w", err)
	}
	return nil
}

// uriIn returns the URI of a file that a valid entry allows to be read.
func uriIn(skill *skills.Skill, name string) (string, error) {
	if err := skill.Validate(); err != nil {
		return "", fmt.Errorf("skillset: the entry %s: %w", peertext.Quote(skill.URI), err)
	}
	if record := skill.File(name); record != nil {
		return record.URI, nil
	}
	uri := skill.Root() + "/" + (&url.URL{Path: path.Clean(name)}).EscapedPath()
	if _, inside := skill.Path(uri); !inside || !skill.Resources.Dynamic {
		return "", fmt.Errorf("skillset: %w: %s has no file %s", skills.ErrMismatch, peertext.Quote(skill.URI), peertext.Quote(name))
	}
	return uri, nil
}

func verifyFrontmatter(skill *skills.Skill, content []byte) error {
	inFile, err := frontmatterOf(content)
	if err != nil {
		return fmt.Errorf("%w: %s: %v", skills.ErrMismatch, peertext.Quote(skill.URI), err)
	}
	inEntry, err := skill.Frontmatter.MarshalJSON()
	if err != nil {
		return err
	}
	a, err := jsonvalue.Parse(inFile, codec.DefaultMaxDepth)
	if err != nil {
		return err
	}
	b, err := jsonvalue.Parse(inEntry, codec.DefaultMaxDepth)
	if err != nil || jsonvalue.Key(a.Root) != jsonvalue.Key(b.Root) {
		return fmt.Errorf("%w: %s has other front matter", skills.ErrMismatch, peertext.Quote(skill.URI))
	}
	return nil
}
