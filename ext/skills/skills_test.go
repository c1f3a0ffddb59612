package skills_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/skills"
)

const root = "skill://acme/green-tea"

func valid() *skills.Skill {
	s := &skills.Skill{URI: root + "/SKILL.md", Frontmatter: skills.Frontmatter{Name: "green-tea", Description: "Brew it."}}
	s.Resources.Items = []skills.SkillResource{skills.NewResource(s.URI, nil), skills.NewResource(root+"/notes/a%20b.md", []byte("abc"))}
	return s
}

func TestValidate(t *testing.T) {
	name := func(name string) func(*skills.Skill) { return func(s *skills.Skill) { s.Frontmatter.Name = name } }
	file := func(uri string) func(*skills.Skill) { return func(s *skills.Skill) { s.Resources.Items[1].URI = uri } }
	for i, c := range []struct {
		change func(*skills.Skill)
		want   string
	}{
		{name("green-tea"), ""},
		{func(s *skills.Skill) { s.Resources = skills.SkillResources{Dynamic: true} }, ""},
		{name(""), "the name"},
		{name("Green-tea"), "the name"},
		{name("green--tea"), "the name"},
		{name("-tea"), "the name"},
		{name("green_tea"), "the name"},
		{name(strings.Repeat("a", 65)), "the name"},
		{name("tea"), "must end in tea/SKILL.md"},
		{func(s *skills.Skill) { s.URI = root }, "must end in green-tea/SKILL.md"},
		{func(s *skills.Skill) { s.Frontmatter.Description = "" }, "the description"},
		{func(s *skills.Skill) { s.Frontmatter.Description = strings.Repeat("é", 1024) }, ""},
		{func(s *skills.Skill) { s.Frontmatter.Description = strings.Repeat("a", 1025) }, "the description"},
		{file(root + "-2/a.md"), "not within"},
		{file(root + "/../a.md"), "not within"},
		{file(root + "/%2E%2e/a.md"), "not within"},
		{file(root + "/..%2Fa.md"), "not within"},
		{file(root + `/..\a.md`), "not within"},
		{file(root + "/"), "not within"},
		{file(root + "/SKILL%2Emd"), "listed twice"},
		{func(s *skills.Skill) { s.Resources.Items[1].Digest = "sha256:" + strings.Repeat("A", 64) }, "the digest"},
		{func(s *skills.Skill) { s.Resources.Items[1].Digest = "sha256:ab" }, "the digest"},
		{func(s *skills.Skill) { s.Resources.Items = s.Resources.Items[1:] }, "own SKILL.md"},
	} {
		s := valid()
		c.change(s)
		if err := s.Validate(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}

func TestCheckSize(t *testing.T) {
	for _, c := range []struct {
		files int
		size  int64
		ok    bool
	}{{512, 32 << 10, true}, {513, 0, false}, {1, 16<<20 + 1, false}, {2, math.MaxInt64, false}} {
		s := skills.Skill{Resources: skills.SkillResources{Items: slices.Repeat([]skills.SkillResource{{Size: c.size}}, c.files)}}
		if err := s.CheckSize(); (err == nil) != c.ok {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestVerify(t *testing.T) {
	record := valid().File("./notes/a b.md")
	if want := "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"; record == nil || record.Digest != want {
		t.Fatalf("got %v, want %s", record, want)
	}
	for content, want := range map[string]error{"abc": nil, "abd": skills.ErrMismatch, "abc\n": skills.ErrMismatch} {
		if err := record.Verify([]byte(content)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", content, err, want)
		}
	}
}

func TestResourcesAreAListOrDynamic(t *testing.T) {
	for text, ok := range map[string]bool{`[]`: true, `"dynamic"`: true, `"static"`: false, `null`: false, `{}`: false, `["dynamic"]`: false} {
		var r skills.SkillResources
		err := codec.Unmarshal(eras.V20260728, []byte(text), &r)
		if again, _ := codec.Marshal(eras.V20260728, &r); (err == nil) != ok || ok && string(again) != text {
			t.Errorf("%s: got %s, %v", text, again, err)
		}
	}
	both := &skills.SkillResources{Items: valid().Resources.Items, Dynamic: true}
	if text, err := codec.Marshal(eras.V20260728, both); err == nil {
		t.Errorf("the files were lost: %s", text)
	}
}
