package check

import (
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// checkSkills checks a page of entries.
func (c *Conversation) checkSkills(list *skills.ListSkillsResult) {
	for i := range list.Skills {
		c.checkSkill("/result/skills/"+strconv.Itoa(i), &list.Skills[i])
	}
}

// checkSkill checks an entry at a pointer, and notes its files for when they are read.
func (c *Conversation) checkSkill(at string, skill *skills.Skill) {
	if err := skill.Validate(); err != nil {
		c.errorf(RuleSkill, at, "%v; a host will not load the skill until that is mended", err)
		return
	}
	if err := skill.CheckSize(); err != nil {
		c.warnf(RuleSkill, at+"/resources", "%v: split it", err)
	}
	for _, r := range skill.Resources.Items {
		const longest = 8 << 10 // bounds the memory
		if len(r.URI) <= longest {
			uri := strings.Clone(r.URI)
			putBounded(c.skillFiles, dispatch.URIKey(uri), skills.SkillResource{URI: uri, Digest: strings.Clone(r.Digest), Size: r.Size})
		}
	}
}

// checkGotSkill checks the answer to a skills/get.
func (c *Conversation) checkGotSkill(r *request, skill *skills.Skill) {
	if p, ok := r.params.(*skills.GetSkillRequestParams); ok && dispatch.URIKey(p.URI) != dispatch.URIKey(skill.URI) {
		c.errorf(RuleSkill, "/result/skill/uri", "is not %s, which line %d asked for: send that skill's entry, or error -32602", peertext.Quote(p.URI), r.line)
	}
	c.checkSkill("/result/skill", skill)
}

// checkSkillFile holds a file to the last entry that listed it. That may only be stale, so this is a warning.
func (c *Conversation) checkSkillFile(r *request, result *mcptypes.ReadResourceResult) {
	p, _ := r.params.(*mcptypes.ReadResourceRequestParams)
	if p == nil {
		return
	}
	record, listed := c.skillFiles[dispatch.URIKey(p.URI)]
	if !listed {
		return
	}
	content, err := skills.Content(result, p.URI)
	if err == nil {
		err = record.Verify(content)
	}
	if err != nil {
		c.warnf(RuleSkill, "/result/contents", "%v; a host will refuse it: hash the very bytes that are sent", err)
	}
}
