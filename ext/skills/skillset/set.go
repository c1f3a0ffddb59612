// Package skillset serves the Agent Skills of an [io/fs.FS], and reads a server's
// with the checks that a host must make. It is the part of the extension in
// package skills that needs YAML.
//
// A server calls [Load] and [Set.Register]. A client lists entries with
// skills.List, and gives one to [ReadFile].
package skillset

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/sets"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/tables"
)

// A Set is skills that are ready to serve. It holds their files in memory, so
// what it serves always fits the digests, and no peer's URI reaches a file system.
// It never changes, and is safe for concurrent use. The results of its handlers
// must not be changed.
type Set struct {
	skills []skills.Skill // sorted by URI, as is each folder

	// By [dispatch.URIKey].
	files   map[string]*file
	folders map[string][]mcptypes.Resource
}

type file struct {
	resource    mcptypes.Resource
	content     []byte
	isText      bool
	frontmatter *skills.Frontmatter // of a SKILL.md
}

// Register has r serve the extension's methods and the files. It adds [skills.Rows]
// to a table that lacks them. A server with other resources adds the rows itself,
// calls [skills.Register], and adds [Set.Resources] to its own.
func (s *Set) Register(r *dispatch.Router) {
	if !slices.Contains(r.Table().Methods(), skills.MethodList) {
		r.AddRows(skills.Rows())
	}
	skills.Register(r, s)
	resourceset.Register(r, s.Resources()...)
}

// Resources returns every file as a resource. That is how any client reads
// them, and how one without the extension, a legacy one too, finds them.
func (s *Set) Resources() (entries []resourceset.Entry) {
	for _, key := range slices.Sorted(maps.Keys(s.files)) {
		f := s.files[key]
		definition, _ := f.resource.MarshalJSON() // its members are strings and a number
		entries = append(entries, resourceset.Define(string(definition)).Handle(f.read))
	}
	return entries
}

func (f *file) read(context.Context, *dispatch.Call) (*mcptypes.ReadResourceResult, error) {
	if f.isText {
		return resourceset.Text(string(f.content)), nil
	}
	return resourceset.Blob(f.content), nil
}

// List handles skills/list, in pages of [dispatch.Config.PageSize].
func (s *Set) List(_ context.Context, c *dispatch.Call, p *mcptypes.PaginatedRequestParams) (*skills.ListSkillsResult, error) {
	items, next, err := pageOf(c, skills.MethodList, p.GetCursor(), s.skills, func(s skills.Skill) string { return s.URI })
	return &skills.ListSkillsResult{Skills: items, NextCursor: next}, err
}

// Get handles skills/get.
func (s *Set) Get(_ context.Context, _ *dispatch.Call, p *skills.GetSkillRequestParams) (*skills.GetSkillResult, error) {
	f := s.files[dispatch.URIKey(p.URI)]
	if f == nil || f.frontmatter == nil {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "%s is not the %s of a skill of this server", peertext.Quote(p.URI), skills.FileName)
	}
	i, _ := slices.BinarySearchFunc(s.skills, f.resource.URI, func(s skills.Skill, uri string) int { return strings.Compare(s.URI, uri) })
	return &skills.GetSkillResult{Skill: s.skills[i]}, nil
}

// ReadDirectory handles resources/directory/read, for the folders in and above the skills.
func (s *Set) ReadDirectory(_ context.Context, c *dispatch.Call, p *skills.ReadResourceDirectoryRequestParams) (*skills.ReadResourceDirectoryResult, error) {
	key := dispatch.URIKey(p.URI)
	children, ok := s.folders[key]
	if !ok {
		return nil, dispatch.Errorf(tables.CodeInvalidParams, "there is no folder %s", peertext.Quote(p.URI))
	}
	items, next, err := pageOf(c, key, p.GetCursor(), children, func(r mcptypes.Resource) string { return r.URI })
	return &skills.ReadResourceDirectoryResult{Resources: items, NextCursor: next}, err
}

// pageOf returns the part of a sorted list that a cursor asks for.
func pageOf[T any](c *dispatch.Call, list, cursor string, sorted []T, key func(T) string) (items []T, next *string, err error) {
	page, err := sets.NewPage[T](c, list, cursor)
	if err != nil {
		return nil, nil, err
	}
	first, _ := slices.BinarySearchFunc(sorted, page.From, func(item T, from string) int { return strings.Compare(key(item), from) })
	page.Fill(func(yield func(string, *T) bool) {
		for i := first; i < len(sorted); i++ {
			if !yield(key(sorted[i]), &sorted[i]) {
				return
			}
		}
	})
	items, next = page.Result()
	return items, next, nil
}
