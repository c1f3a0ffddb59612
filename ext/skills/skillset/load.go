package skillset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// Options adjust [Load].
type Options struct {
	// BaseURI goes before a file's path to make its URI, and ends in a slash. The default is "skill://".
	BaseURI string

	_ [0]func() // not comparable, so that it can gain any field
}

// Load reads every skill in fsys: each folder, at any depth, that has a SKILL.md.
// If fsys is itself one, the folder is named after the skill.
//
// Files that belong to no skill are not read, nor is any file or folder whose name
// starts with a dot. The error names every faulty skill. A symbolic link in one is
// a fault, as it may lead outside fsys.
func Load(fsys fs.FS, opts Options) (*Set, error) {
	l := &loader{fsys: fsys, base: cmp.Or(opts.BaseURI, "skill://")}
	l.Set = &Set{files: map[string]*file{}, folders: map[string][]mcptypes.Resource{}}
	if scheme, _, ok := strings.Cut(l.base, ":"); !ok || scheme == "" || !strings.HasSuffix(l.base, "/") || strings.ContainsAny(l.base, "?#") {
		return nil, fmt.Errorf(`skillset: BaseURI must have a scheme and end in a slash, as "skill://acme/" does, not be %q`, l.base)
	}
	l.walk(".", nil)
	if l.faults == nil && l.skills == nil {
		return nil, fmt.Errorf("skillset: no folder has a %s", skills.FileName)
	}
	if l.faults != nil {
		return nil, errors.Join(l.faults...)
	}
	slices.SortFunc(l.skills, func(a, b skills.Skill) int { return strings.Compare(a.URI, b.URI) })
	return l.Set, nil
}

type loader struct {
	*Set
	fsys   fs.FS
	base   string
	faults []error
}

func (l *loader) fail(name string, err error) {
	l.faults = append(l.faults, fmt.Errorf("skillset: %s: %w", name, err))
}

// authorityEscaper escapes what has a meaning in the first segment, which is the authority.
var authorityEscaper = strings.NewReplacer(":", "%3A", "@", "%40")

func (l *loader) uri(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		segments[i] = authorityEscaper.Replace(url.PathEscape(segment))
	}
	return l.base + strings.Join(segments, "/")
}

// walk reads a folder, whose files belong to all the skills that it is within.
// It reports whether the folder is served: it is in a skill, or above one.
func (l *loader) walk(dir string, within []*skills.Skill) (served bool) {
	entries, err := fs.ReadDir(l.fsys, dir)
	if err != nil {
		l.fail(dir, err)
		return false
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == skills.FileName && e.Type().IsRegular() }) {
		skill, err := l.newSkill(dir)
		if err != nil {
			l.fail(path.Join(dir, skills.FileName), err)
			return false
		}
		within = append(slices.Clip(within), skill)
		defer l.finish(dir, skill)
	}
	var children []mcptypes.Resource
	for _, e := range entries {
		switch name := path.Join(dir, e.Name()); {
		case strings.HasPrefix(e.Name(), "."):
		case within != nil && within[0].CheckSize() != nil: // finish reports it
		case e.IsDir():
			if l.walk(name, within) {
				children = append(children, mcptypes.Resource{URI: l.uri(name), Name: e.Name(), MIMEType: new(skills.DirectoryMIMEType)})
			}
		case !e.Type().IsRegular() && (within != nil || e.Name() == skills.FileName || l.leadsToSkill(name)):
			l.fail(name, errors.New("it is no plain file or folder: put a copy in its place"))
		case within != nil:
			children = append(children, l.addFile(name, within))
		}
	}
	if within == nil && children == nil {
		return false
	}
	slices.SortFunc(children, func(a, b mcptypes.Resource) int { return strings.Compare(a.URI, b.URI) })
	if uri := l.folderURI(dir); !strings.HasSuffix(uri, "/") { // "skill://" alone names nothing
		l.folders[dispatch.URIKey(uri)] = children
	}
	return true
}

func (l *loader) leadsToSkill(link string) bool {
	_, err := fs.Stat(l.fsys, path.Join(link, skills.FileName))
	return err == nil
}

func (l *loader) folderURI(dir string) string {
	if dir == "." {
		return strings.TrimSuffix(l.base, "/")
	}
	return l.uri(dir)
}

func (l *loader) newSkill(dir string) (*skills.Skill, error) {
	name := path.Join(dir, skills.FileName)
	content, err := l.read(name)
	if err != nil {
		return nil, err
	}
	text, err := frontmatterOf(content)
	if err != nil {
		return nil, err
	}
	skill := new(skills.Skill)
	if err := codec.Unmarshal(skill.WireType().Newest(), text, &skill.Frontmatter); err != nil {
		if fault, ok := errors.AsType[*codec.Error](err); ok {
			fault.Revision, fault.Offset = "", -1 // they are those of the JSON
		}
		return nil, fmt.Errorf("the front matter: %w", err)
	}
	if dir == "." {
		l.base = l.uri(skill.Frontmatter.Name) + "/"
	}
	skill.URI = l.uri(name)
	l.files[dispatch.URIKey(skill.URI)] = &file{content: content, frontmatter: &skill.Frontmatter}
	return skill, nil
}

// read reads no more than it takes to show that a file is too large.
func (l *loader) read(name string) ([]byte, error) {
	f, err := l.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, skills.MaxBytes+1))
}

func (l *loader) addFile(name string, within []*skills.Skill) mcptypes.Resource {
	uri := l.uri(name)
	f := l.files[dispatch.URIKey(uri)] // a SKILL.md is read once, so that its front matter fits its digest
	if f == nil {
		content, err := l.read(name)
		if err != nil {
			l.fail(name, err)
		}
		f = &file{content: content}
		l.files[dispatch.URIKey(uri)] = f
	}
	record := skills.NewResource(uri, f.content)
	f.isText = utf8.Valid(f.content)
	f.resource = mcptypes.Resource{URI: uri, Name: path.Base(name), MIMEType: sets.MediaTypeOf(name), Size: &record.Size}
	if f.frontmatter != nil {
		f.resource.Name, f.resource.Description = f.frontmatter.Name, &f.frontmatter.Description
	}
	for _, skill := range within {
		skill.Resources.Items = append(skill.Resources.Items, record)
	}
	return f.resource
}

func (l *loader) finish(dir string, skill *skills.Skill) {
	if err := cmp.Or(skill.CheckSize(), skill.Validate()); err != nil {
		l.fail(path.Join(dir, skills.FileName), err)
	}
	l.skills = append(l.skills, *skill)
}
