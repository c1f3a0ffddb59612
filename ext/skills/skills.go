// Package skills is the extension io.modelcontextprotocol/skills, in which a
// server publishes Agent Skills: folders of instructions for a model, each with
// a SKILL.md. Only the server declares it.
//
//	table, err := tables.Core().With(skills.Rows())
//
// [List] and [Get] give a [Skill] entry, which has the digest of every file. The
// files are ordinary resources. [ReadDirectory] lists a folder of them.
//
// This package needs no other module, and so reads no YAML. Package skillset
// serves the skills of an fs.FS, and reads a file with every check that a host must make.
package skills

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/mcptypes"
)

const (
	// FileName is the file that makes a folder a skill.
	FileName = "SKILL.md"
	// DirectoryMIMEType marks a resource as a folder.
	DirectoryMIMEType = "inode/directory"

	// MaxFiles and MaxBytes are the most that a host must accept in one skill.
	MaxFiles = 512
	MaxBytes = 16 << 20

	maxName        = 64 // characters
	maxDescription = 1024
	digestPrefix   = "sha256:"
)

// ErrMismatch is wrapped by the error for content that is not what an entry
// says. Do not use the content. The skill may have changed: ask for its entry
// again, and have that approved anew.
const ErrMismatch mismatch = "the content does not match the skill's entry"

type mismatch string

func (m mismatch) Error() string { return string(m) }

// NewResource returns the manifest's record of a file.
func NewResource(uri string, content []byte) SkillResource {
	sum := sha256.Sum256(content)
	return SkillResource{URI: uri, Digest: digestPrefix + hex.EncodeToString(sum[:]), Size: int64(len(content))}
}

// Verify checks a file's size and digest. Its error wraps [ErrMismatch].
func (r *SkillResource) Verify(content []byte) error {
	if int64(len(content)) != r.Size {
		return fmt.Errorf("%w: %s has %d bytes, not %d", ErrMismatch, peertext.Quote(r.URI), len(content), r.Size)
	}
	if got := NewResource(r.URI, content).Digest; got != r.Digest {
		return fmt.Errorf("%w: %s has the digest %s, not %s", ErrMismatch, peertext.Quote(r.URI), got, peertext.Quote(r.Digest))
	}
	return nil
}

// Root returns the URI of the skill's folder.
func (s *Skill) Root() string { return strings.TrimSuffix(s.URI, "/"+FileName) }

// Path returns the slash-separated path within the skill's folder that a URI
// names. It reports false for one outside the folder, however that is spelled.
func (s *Skill) Path(uri string) (string, bool) {
	rest, ok := strings.CutPrefix(uri, s.Root()+"/")
	segments := strings.Split(rest, "/")
	for i, segment := range segments {
		name, err := url.PathUnescape(segment)
		if !ok || err != nil || name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\\\x00") {
			return "", false
		}
		segments[i] = name
	}
	return strings.Join(segments, "/"), true
}

// File returns the manifest's record of the file at a path such as "scripts/run.py", or nil.
func (s *Skill) File(name string) *SkillResource {
	name = path.Clean(name)
	for i := range s.Resources.Items {
		if p, ok := s.Path(s.Resources.Items[i].URI); ok && p == name {
			return &s.Resources.Items[i]
		}
	}
	return nil
}

// Validate returns the first rule beyond the schema that the entry breaks. A host
// must not load such a skill. One that is only too large passes: see [Skill.CheckSize].
func (s *Skill) Validate() error {
	name, description := s.Frontmatter.Name, s.Frontmatter.Description
	folder, _ := url.PathUnescape(path.Base(s.Root()))
	switch {
	case !isName(name):
		return fmt.Errorf("the name %s must be 1 to %d lower-case letters and digits, with single hyphens between", peertext.Quote(name), maxName)
	case description == "" || utf8.RuneCountInString(description) > maxDescription:
		return fmt.Errorf("the description must have 1 to %d characters", maxDescription)
	case s.Root() == s.URI || folder != name:
		return fmt.Errorf("the URI %s must end in %s/%s, for the folder has the skill's name", peertext.Quote(s.URI), name, FileName)
	case s.Resources.Dynamic:
		return nil
	}
	listed := map[string]bool{}
	for _, r := range s.Resources.Items {
		p, inside := s.Path(r.URI)
		sum, hasPrefix := strings.CutPrefix(r.Digest, digestPrefix)
		switch {
		case !inside:
			return fmt.Errorf("the file %s is not within the skill's folder", peertext.Quote(r.URI))
		case listed[p]:
			return fmt.Errorf("the file %s is listed twice", peertext.Quote(r.URI))
		case !hasPrefix || len(sum) != hex.EncodedLen(sha256.Size) || strings.Trim(sum, "0123456789abcdef") != "":
			return fmt.Errorf("the digest of %s must be %s and 64 lower-case hex digits", peertext.Quote(r.URI), digestPrefix)
		}
		listed[p] = true
	}
	if !slices.ContainsFunc(s.Resources.Items, func(r SkillResource) bool { return r.URI == s.URI }) {
		return errors.New("the resources must include the skill's own " + FileName)
	}
	return nil
}

// CheckSize returns an error for a skill beyond [MaxFiles] or [MaxBytes], which a host may decline.
func (s *Skill) CheckSize() error {
	if n := len(s.Resources.Items); n > MaxFiles {
		return fmt.Errorf("the skill has %d files, and a host need accept only %d", n, MaxFiles)
	}
	left := int64(MaxBytes)
	for _, r := range s.Resources.Items {
		if r.Size > left {
			return fmt.Errorf("the skill's files have more than the %d MiB that a host need accept", MaxBytes>>20)
		}
		left -= r.Size
	}
	return nil
}

func isName(name string) bool {
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) || unicode.ToLower(r) != r }
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || strings.ContainsFunc(word, isOther) {
			return false
		}
	}
	return utf8.RuneCountInString(name) <= maxName
}

// Content returns the bytes that a result of resources/read has for a URI, which are those that a digest covers.
func Content(result *mcptypes.ReadResourceResult, uri string) ([]byte, error) {
	for _, contents := range result.Contents {
		switch c := contents.(type) {
		case *mcptypes.TextResourceContents:
			if dispatch.URIKey(c.URI) == dispatch.URIKey(uri) {
				return []byte(c.Text), nil
			}
		case *mcptypes.BlobResourceContents:
			if dispatch.URIKey(c.URI) == dispatch.URIKey(uri) {
				return c.Blob.Decode()
			}
		}
	}
	return nil, fmt.Errorf("%w: the result has no contents for %s", ErrMismatch, peertext.Quote(uri))
}
