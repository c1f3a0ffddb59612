package tools

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/model"
)

var namer = model.Namer{Initialisms: initialisms(
	"API CPU CSS CSV DNS HTML HTTP HTTPS ID IDs IP JSON MIME OS PDF SHA SQL SSH TCP TLS TTL UI URI URIs URL URLs UTC UUID XML")}

func initialisms(words string) map[string]string {
	spelled := map[string]string{}
	for word := range strings.FieldsSeq(words) {
		spelled[strings.ToLower(word)] = word
	}
	return spelled
}

// exported makes an exported identifier of any text. The prefix serves where
// the text has no capital to start with.
func exported(text, prefix string) string {
	name := words(text)
	if !token.IsExported(name) {
		return prefix + name
	}
	return name
}

// words joins the words of text. A constant such as NOT_PLANNED gives NotPlanned.
func words(text string) string {
	if text == strings.ToUpper(text) {
		text = strings.ToLower(text)
	}
	return namer.Words(text)
}

// valueName names an enum's value, keeping apart those such as +1 and -1.
func valueName(value string) string {
	name := words(value)
	switch {
	case value == "":
		return "Empty"
	case value[0] == '+':
		return "Plus" + name
	case value[0] == '-':
		return "Minus" + name
	case name == "":
		return "Value"
	}
	return name
}

// A scope is the names that are taken in a package or a struct.
type scope map[string]bool

func newScope(reserved ...string) scope {
	s := scope{}
	for _, name := range reserved {
		s[name] = true
	}
	return s
}

// structScope reserves what every generated struct has.
func structScope() scope {
	return newScope("Extra", "WireType", "DecodeWire", "EncodeWire", "MarshalJSON", "UnmarshalJSON")
}

// claim takes name, numbered from 2 if need be, and that with each suffix.
func (s scope) claim(name string, suffixes ...string) string {
	suffixes = append(suffixes, "")
	free := name
	for n := 2; slices.ContainsFunc(suffixes, func(suffix string) bool { return s[free+suffix] }); n++ {
		free = name + strconv.Itoa(n)
	}
	for _, suffix := range suffixes {
		s[free+suffix] = true
	}
	return free
}
