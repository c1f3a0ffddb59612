package check_test

import (
	"fmt"

	"github.com/mcpwire/mcpwire/ext/skills"
)

func skillScenarios() []scenario {
	type list = []string
	const uri = "skill://tea/SKILL.md"
	entry := func(name string, size int) string {
		return fmt.Sprintf(`{"uri":%q,"frontmatter":{"name":%q,"description":"d"},"resources":[{"uri":%[1]q,"digest":%[3]q,"size":%d}]}`,
			uri, name, skills.NewResource(uri, []byte("brew")).Digest, size)
	}
	discovered := func(extensions string, frames ...string) []string {
		capabilities := `,"supportedVersions":["2026-07-28"],"capabilities":{"resources":{},"extensions":{` + extensions + `}}`
		return append(list{call(0, "server/discover", meta("")), answer(0, cached+capabilities)}, frames...)
	}
	const declared = `"io.modelcontextprotocol/skills":{}`
	listed := func(entries string, frames ...string) []string {
		return discovered(declared, append(list{call(1, "skills/list", meta("")), answer(1, cached+`,"skills":[`+entries+`]`)}, frames...)...)
	}
	about := func(uri string) string { return meta("") + `,"uri":"` + uri + `"` }
	contents := func(member string) string { return answer(2, cached+`,"contents":[{"uri":"`+uri+`",`+member+`}]`) }
	folder := list{call(1, "resources/directory/read", about("skill://tea")), answer(1, complete+`,"resources":[]`)}
	return []scenario{
		{"a skill's file as listed", listed(entry("tea", 4), call(2, "resources/read", about(uri)), contents(`"blob":"YnJldw=="`)), nil},
		{"a skill's file that differs", listed(entry("tea", 4), call(2, "resources/read", about(uri)), contents(`"text":"stew"`)),
			list{"6 warning skill /result/contents"}},
		{"faulty skills", listed(entry("coffee", 4) + "," + entry("tea", skills.MaxBytes+1)),
			list{"4 error skill /result/skills/0", "4 warning skill /result/skills/1/resources"}},
		{"another skill than was asked for", discovered(declared, call(1, "skills/get", about("skill://a/SKILL.md")), answer(1, cached+`,"skill":`+entry("tea", 4))),
			list{"4 error skill /result/skill/uri"}},
		{"skills that the server did not declare", discovered("", call(1, "skills/list", meta("")), failure(1, -32601)), list{"3 error capability /method"}},
		{"a folder without the setting", discovered(declared, folder...), list{"3 error capability /method"}},
		{"a folder with the setting", discovered(`"io.modelcontextprotocol/skills":{"directoryRead":true}`, folder...), nil},
	}
}
