package main

import "testing"

func TestConvertKnowsSkills(t *testing.T) {
	const skill = `{"uri":"skill://a/SKILL.md","frontmatter":{"description":"b","name":"a","x":1.0},"resources":"dynamic"}`
	convert := func(text, to string) outcome {
		return mcpwire(text, "convert", "-from", "2026-07-28", "-to", to, "-type", "Skill", "-")
	}
	if got := convert(skill, "2026-07-28"); got.stdout != skill+"\n" {
		t.Errorf("got %+v", got)
	}
	convert(skill, "2025-11-25").wantFailure(t, exitInput, "exists since 2026-07-28")
}
