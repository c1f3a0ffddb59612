package skillset

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/dispatch/dispatchtest"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/internal/cli/probe"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/resourceset"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	table = must(tables.Core().With(skills.Rows()))
	info  = mcptypes.Implementation{Name: "kitchen", Version: "1"}
	shelf = fstest.MapFS{
		"README.md":                 {Data: []byte("in no skill")},
		"acme/tea/SKILL.md":         skillFile("tea", "metadata: {version: '1.0'}\n"),
		"acme/tea/.env":             {Data: []byte("hidden")},
		"acme/tea/notes/é 100%?.md": {Data: []byte("\uFEFFa\r\n\x00")},
		"acme/tea/cup.png":          {Data: []byte{0x89, 0xff}},
		"acme/tea/empty":            {},
		"acme/tea/iced/SKILL.md":    skillFile("iced", ""),
		"thé/SKILL.md":              skillFile("thé", ""),
	}
)

func serve(t *testing.T, register func(*Set, *dispatch.Router)) (url string) {
	r := dispatch.NewRouter(table, dispatch.Config{Info: info, PageSize: 2})
	register(must(Load(shelf, Options{})), r)
	server := httptest.NewServer(must(streamable.NewHandler(r, streamable.Options{})))
	t.Cleanup(server.Close)
	return server.URL
}

func dial(t *testing.T, url string, rev eras.Revision) *dispatch.Client {
	c := dispatch.NewClient(table, must(streamable.NewCarrier(url, streamable.CarrierOptions{})), dispatch.ClientConfig{Info: info, Revisions: []eras.Revision{rev}})
	t.Cleanup(func() { c.Close() })
	return c
}

func wantCode(t *testing.T, err error, code int64) {
	t.Helper()
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Code != code {
		t.Errorf("got %v, want the code %d", err, code)
	}
}

func TestEveryFileReadsBack(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t, (*Set).Register), eras.V20260728)
	var read []string
	for page, err := range dispatch.Pages(ctx, c, skills.List, nil) {
		for _, listed := range must(page, err).Skills {
			skill := must(dispatch.Do(ctx, c, skills.Get, &skills.GetSkillRequestParams{URI: listed.URI})).Skill
			for _, record := range skill.Resources.Items {
				name, _ := skill.Path(record.URI)
				source := strings.TrimPrefix(dispatch.URIKey(skill.Root()), "skill://") + "/" + name
				if content, err := ReadFile(ctx, c, &listed, name); err != nil || !bytes.Equal(content, shelf[source].Data) {
					t.Errorf("%s: got %q, %v", source, content, err)
				}
				read = append(read, source)
			}
		}
	}
	if want := []string{
		"acme/tea/SKILL.md", "acme/tea/cup.png", "acme/tea/empty", "acme/tea/iced/SKILL.md", "acme/tea/notes/é 100%?.md",
		"acme/tea/iced/SKILL.md", "thé/SKILL.md",
	}; !slices.Equal(read, want) {
		t.Errorf("read %q", read)
	}
}

func TestNothingElseIsServed(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t, (*Set).Register), eras.V20260728)
	for _, uri := range []string{"skill://README.md", "skill://acme/tea/.env", "skill://acme/tea/../../README.md", "skill://acme/tea/", "skill://", ""} {
		_, err := dispatch.Do(ctx, c, tables.ReadResource, &mcptypes.ReadResourceRequestParams{URI: uri})
		wantCode(t, err, tables.CodeInvalidParams)
		_, err = dispatch.Do(ctx, c, skills.ReadDirectory, &skills.ReadResourceDirectoryRequestParams{URI: uri})
		wantCode(t, err, tables.CodeInvalidParams)
	}
	_, err := dispatch.Do(ctx, c, skills.Get, &skills.GetSkillRequestParams{URI: "skill://acme/tea/cup.png"})
	wantCode(t, err, tables.CodeInvalidParams)
}

func TestFoldersAreListed(t *testing.T) {
	c := dial(t, serve(t, (*Set).Register), eras.V20260728)
	for uri, want := range map[string]string{
		"skill://acme":     "tea inode/directory,",
		"skill://acme/tea": "tea text/markdown,cup.png image/png,empty ,iced inode/directory,notes inode/directory,",
	} {
		got := ""
		for page, err := range dispatch.Pages(t.Context(), c, skills.ReadDirectory, &skills.ReadResourceDirectoryRequestParams{URI: uri}) {
			for _, r := range must(page, err).Resources {
				got += r.Name + " " + r.GetMIMEType() + ","
			}
		}
		if got != want {
			t.Errorf("%s: got %s", uri, got)
		}
	}
}

func TestWhatIsServedIsDeclared(t *testing.T) {
	withoutFolders := func(s *Set, r *dispatch.Router) {
		dispatch.Handle(r, skills.List, s.List)
		dispatch.Handle(r, skills.Get, s.Get)
		resourceset.Register(r, s.Resources()...)
	}
	for want, register := range map[string]func(*Set, *dispatch.Router){
		`{"directoryRead":true}`: (*Set).Register, `{}`: withoutFolders, ``: func(*Set, *dispatch.Router) {},
	} {
		c := dial(t, serve(t, register), eras.V20260728)
		declared := must(c.Connect(t.Context())).Capabilities
		if got := string(declared.Extensions[skills.Extension]); got != want || (declared.Resources != nil) != (want != "") {
			t.Errorf("got %s, want the settings %s", must(json.Marshal(declared)), want)
		}
		_, err := dispatch.Do(t.Context(), c, skills.ReadDirectory, &skills.ReadResourceDirectoryRequestParams{URI: "skill://acme"})
		if rpc, _ := errors.AsType[*jsonrpc.Error](err); (err == nil) != strings.Contains(want, "true") || rpc != nil && rpc.Received() {
			t.Errorf("with the settings %s, the client must send it only if they allow: %v", want, err)
		}
	}
}

func TestALegacyClientSeesResources(t *testing.T) {
	c := dial(t, serve(t, (*Set).Register), eras.V20250618)
	if first := must(dispatch.Do(t.Context(), c, tables.ListResources, nil)).Resources[0]; first.Name != "tea" || first.GetDescription() != "About it." {
		t.Errorf("got %+v", first)
	}
}

func TestProbeListsSkills(t *testing.T) {
	target := must(probe.NewTarget([]string{serve(t, (*Set).Register)}, nil))
	report := must(probe.Run(t.Context(), target, probe.Options{Revisions: []eras.Revision{eras.V20251125, eras.V20260728}, Timeout: time.Minute}))
	if got := string(must(json.Marshal(report.Matrix()))); !strings.Contains(got, `["skills/list","-","3 listed"]`) || len(report.Findings) > 0 {
		t.Errorf("got %s, %+v", got, report.Findings)
	}
}

func TestAFileMustMatchItsEntry(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t, (*Set).Register), eras.V20260728)
	dynamic := func(s *skills.Skill) { s.Resources = skills.SkillResources{Dynamic: true} }
	for i, x := range []struct {
		change func(*skills.Skill)
		name   string
		want   error
	}{
		{func(s *skills.Skill) { s.File("cup.png").Size++ }, "cup.png", skills.ErrMismatch},
		{func(s *skills.Skill) { s.File("cup.png").Digest = s.File("empty").Digest }, "cup.png", skills.ErrMismatch},
		{func(s *skills.Skill) { s.Resources.Items = s.Resources.Items[:1] }, "cup.png", skills.ErrMismatch},
		{func(s *skills.Skill) { s.Frontmatter.Description = "Harmless." }, "./SKILL.md", skills.ErrMismatch},
		{func(s *skills.Skill) { dynamic(s); s.Frontmatter.Extra.Delete("metadata") }, "SKILL.md", skills.ErrMismatch},
		{dynamic, "../../thé/SKILL.md", skills.ErrMismatch},
		{dynamic, "SKILL.md", nil},
		{dynamic, "notes/é 100%?.md", nil},
	} {
		skill := must(dispatch.Do(ctx, c, skills.Get, &skills.GetSkillRequestParams{URI: "skill://acme/tea/SKILL.md"})).Skill
		x.change(&skill)
		if content, err := ReadFile(ctx, c, &skill, x.name); !errors.Is(err, x.want) || (content == nil) != (err != nil) {
			t.Errorf("case %d: got %q, %v; want %v", i, content, err, x.want)
		}
	}
}

func TestRegisterAddsTheRows(t *testing.T) {
	set, err := Load(fstest.MapFS{"tea/SKILL.md": {Data: []byte("---\nname: tea\ndescription: Brew.\n---\n")}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	router := dispatch.NewRouter(nil, dispatch.Config{Info: mcptypes.Implementation{Name: "kitchen", Version: "1"}})
	set.Register(router)
	client := dispatchtest.NewClient(router, dispatch.ClientConfig{})
	defer client.Close()
	if list, err := dispatch.Do(t.Context(), client, skills.List, nil); err != nil || len(list.Skills) != 1 {
		t.Errorf("got %v and %v, want one skill", list, err)
	}
}
