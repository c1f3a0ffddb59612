package skillset

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcpwire/mcpwire/ext/skills"
)

func skillFile(name, more string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("---\nname: " + name + "\ndescription: About it.\n" + more + "---\n# Steps\n---\n")}
}

func TestFrontmatterIsKeptAsWritten(t *testing.T) {
	const source = "---\nz: 1.10\na: [yes, true, ~, 0x1F, '7', 12345678901234567890]\nday: 2026-01-02\n5: &t {}\nagain: *t\ntext: >\n  a <b>\n  c\n---\nbody"
	const want = `{"z":1.10,"a":["yes",true,null,31,"7",12345678901234567890],"day":"2026-01-02","5":{},"again":{},"text":"a <b> c\n"}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(source, ""), "\x00") + "\x00"
	for _, text := range []string{source, "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n"), utf16, strings.TrimSuffix(source, "\nbody")} {
		if got, err := frontmatterOf([]byte(text)); string(got) != want {
			t.Errorf("%q\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestLoadNamesEveryFault(t *testing.T) {
	bomb := "a0: &a0 " + strings.Repeat("x", 100) + "\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	files := fstest.MapFS{
		"bare/SKILL.md":    {Data: []byte("# Steps\n")},
		"open/SKILL.md":    {Data: []byte("---\nname: open\n")},
		"short/SKILL.md":   {Data: []byte("---\nname: short\n---\n")},
		"broken/SKILL.md":  skillFile("broken", "a: [\n"),
		"twice/SKILL.md":   skillFile("twice", "name: again\n"),
		"endless/SKILL.md": skillFile("endless", "a: .inf\n"),
		"bomb/SKILL.md":    skillFile("bomb", bomb),
		"loop/SKILL.md":    skillFile("loop", "a: &a [*a]\n"),
		"other/SKILL.md":   skillFile("another", ""),
		"Upper/SKILL.md":   skillFile("Upper", ""),
		"large/SKILL.md":   skillFile("large", ""),
		"large/film":       {Data: make([]byte, skills.MaxBytes)},
		"many/SKILL.md":    skillFile("many", ""),
		"pipe/SKILL.md":    skillFile("pipe", ""),
		"pipe/in":          {Mode: fs.ModeNamedPipe},
	}
	for i := range skills.MaxFiles {
		files[fmt.Sprint("many/", i)] = &fstest.MapFile{}
	}
	_, err := Load(files, Options{})
	for _, want := range []string{
		"bare/SKILL.md: it must start with front matter", "open/SKILL.md: it must start with front matter",
		"short/SKILL.md: the front matter: at /description", "broken/SKILL.md: the front matter: ",
		"twice/SKILL.md: line 4: a key must", "endless/SKILL.md: line 4: JSON has no such value",
		"bomb/SKILL.md: the front matter is longer", "loop/SKILL.md: the front matter",
		"must end in another/SKILL.md", `Upper/SKILL.md: the name "Upper"`,
		"large/SKILL.md: the skill's files have more than", "many/SKILL.md: the skill has 513 files", "pipe/in: it is no plain file",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
	if _, err := Load(fstest.MapFS{"a/README.md": {}}, Options{}); err == nil {
		t.Error("a folder with no skill was accepted")
	}
	if _, err := Load(fstest.MapFS{"a/SKILL.md": skillFile("a", "")}, Options{BaseURI: "acme"}); err == nil {
		t.Error("a BaseURI with no scheme was accepted")
	}
}

func TestLoadFollowsNoLink(t *testing.T) {
	outside := t.TempDir()
	if err := os.CopyFS(outside, fstest.MapFS{"SKILL.md": skillFile("b", "")}); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"a/notes.md": "SKILL.md", "a/more": ".", "b": ".", "c/SKILL.md": "SKILL.md"} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{"a/SKILL.md": skillFile("a", ""), "c/x": {}}); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(dir, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
		if _, err := Load(os.DirFS(dir), Options{}); err == nil || !strings.Contains(err.Error(), link+": it is no plain file") {
			t.Errorf("%s: got %v", link, err)
		}
	}
}

func TestAFolderThatIsASkillTakesItsName(t *testing.T) {
	set, err := Load(fstest.MapFS{"SKILL.md": skillFile("tea", ""), "a/b": {}}, Options{BaseURI: "github://acme/"})
	if err != nil {
		t.Fatal(err)
	}
	if got := set.skills[0].File("a/b"); got == nil || got.URI != "github://acme/tea/a/b" || len(set.folders["github://acme/tea"]) != 2 {
		t.Errorf("got %+v", set)
	}
}
