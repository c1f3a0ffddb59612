package emittypes

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/emit/gocode"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

// deprecationNote avoids the word that linters act on: a program that serves old
// peers has to go on using these.
func deprecationNote(d *model.Deprecation) string {
	if d == nil {
		return ""
	}
	return "The protocol deprecates this from " + d.Since + ": " + strings.TrimSuffix(d.Advice, ".") + "."
}

func (g *emitter) typeComment(f *jen.File, t *model.Type, more ...string) {
	summary := gocode.Sentence(t.GoName, t.Doc)
	if summary == "" {
		summary = t.GoName + " is the schema's " + t.Name + "."
	}
	paragraphs := append([]string{summary}, more...)
	gocode.Comment(f.Group, append(paragraphs, "It exists "+g.span(t.Revs)+". "+deprecationNote(t.Deprecated))...)
}

func (g *emitter) memberComment(t *model.Type, m *model.Member) string {
	sentences := []string{gocode.Sentence(m.GoName, m.Doc)}
	if sentences[0] == "" {
		sentences[0] = m.GoName + ` is the member "` + m.Name + `".`
	}
	revs, required := m.Revs&t.Revs, m.Required&t.Revs
	switch {
	case m.Shared:
		sentences = append(sentences, "It has this name on the wire "+g.span(revs)+", and another later.")
	case revs == 0:
		sentences = append(sentences, "It is used only where a removed method is kept.")
	case revs != t.Revs && m.Essential:
		sentences = append(sentences, "It exists "+g.span(revs)+", and encoding fails elsewhere if it is set.")
	case revs != t.Revs:
		sentences = append(sentences, "It exists "+g.span(revs)+".")
	}
	switch {
	case m.Plain && required != revs:
		sentences = append(sentences, "Where it is optional, its zero value is left out.")
	case m.Plain || required == 0:
	case m.Default != "":
		sentences = append(sentences, "Nil is sent as "+m.Default+".")
	case m.Expr.Nullable != 0:
		sentences = append(sentences, "Nil is null.")
	default:
		sentences = append(sentences, "It is required "+g.span(required)+".")
	}
	return strings.Join(append(sentences, deprecationNote(m.Deprecated)), " ")
}
