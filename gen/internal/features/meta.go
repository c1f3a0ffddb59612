package features

import (
	"slices"

	"github.com/mcpwire/mcpwire/gen/internal/model"
)

const metaMember = "_meta"

// meta finds the reserved keys of _meta, and what the modern era adds to every request and result.
func (b *builder) meta() {
	base := func(role string) *model.Type { return b.named(b.inputs.Facts.Messages.Bases[role], "bases", role) }
	keysOf := func(t *model.Type) []*model.Member {
		if m := t.Member(metaMember); m != nil {
			return b.Types.Type(m.Expr.Name).Members
		}
		return nil
	}
	isModern := func(m *model.Member) bool { return b.isModern(b.Types.Revisions[m.Revs.Oldest()]) }

	request, result := base("request"), base("result")
	for _, key := range slices.Concat(keysOf(request), keysOf(base("notification")), keysOf(result)) {
		if !slices.ContainsFunc(b.MetaKeys, func(m *model.Member) bool { return m.Name == key.Name }) {
			b.MetaKeys = append(b.MetaKeys, key)
		}
	}
	for _, key := range keysOf(request) {
		if isModern(key) {
			b.ModernRequestMeta = append(b.ModernRequestMeta, key)
		}
	}
	for _, m := range base("cacheable").Members {
		if plain := result.Member(m.Name); plain == nil || isModern(plain) {
			b.ModernResult = append(b.ModernResult, []string{m.Name})
		}
	}
	for _, key := range keysOf(result) {
		if isModern(key) {
			b.ModernResult = append(b.ModernResult, []string{metaMember, key.Name})
		}
	}
}
