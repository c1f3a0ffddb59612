package gocode

import (
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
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
