package emittypes

import (
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/model"
)

const commentWidth = 76

// Comment writes paragraphs as wrapped line comments. The text may be anyone's:
// nothing in it can end the comment, act as a directive, or fail to compile.
func Comment(g *jen.Group, paragraphs ...string) {
	started := false
	for _, paragraph := range paragraphs {
		words := strings.FieldsFunc(strings.ToValidUTF8(paragraph, " "), func(r rune) bool {
			return unicode.IsSpace(r) || !unicode.IsGraphic(r)
		})
		if len(words) == 0 {
			continue
		}
		if started {
			g.Comment("//")
		}
		started = true
		// A line that starts with +build would be a build constraint.
		if strings.HasPrefix(words[0], "+") {
			words[0] = `\` + words[0]
		}
		line := "//"
		for _, word := range words {
			if len(line) > 2 && len(line)+len(word) > commentWidth && !strings.HasPrefix(word, "+") {
				g.Comment(line)
				line = "//"
			}
			line += " " + word
		}
		g.Comment(line)
	}
}

// Sentence makes a description into a doc comment for name.
func Sentence(name, description string) string {
	first, rest, _ := strings.Cut(description, " ")
	switch first {
	case "":
		return ""
	case "A", "An", "The":
		return name + " is " + strings.ToLower(first) + " " + rest
	case "Whether":
		return name + " says whether " + rest
	}
	return name + ": " + description
}

// discouraged avoids the word that linters act on: a program that serves old
// peers has to go on using these.
func discouraged(d *model.Deprecation) string {
	if d == nil {
		return ""
	}
	return "The protocol deprecates this from " + d.Since + ": " + strings.TrimSuffix(d.Advice, ".") + "."
}

func (g *emitter) typeComment(f *jen.File, t *model.Type, more ...string) {
	summary := Sentence(t.GoName, t.Doc)
	if summary == "" {
		summary = t.GoName + " is the schema's " + t.Name + "."
	}
	paragraphs := append([]string{summary}, more...)
	Comment(f.Group, append(paragraphs, "It exists "+g.span(t.Revs)+". "+discouraged(t.Deprecated))...)
}

func (g *emitter) memberComment(t *model.Type, m *model.Member) string {
	sentences := []string{Sentence(m.GoName, m.Doc)}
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
	return strings.Join(append(sentences, discouraged(m.Deprecated)), " ")
}
