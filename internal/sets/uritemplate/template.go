// Package uritemplate parses, expands and matches URI templates (RFC 6570).
//
// The RFC defines only expansion, which a library does. Matching is ours: it
// takes linear time, and accepts query parameters in any order.
package uritemplate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	stduritemplate "github.com/std-uritemplate/std-uritemplate/go/v2"
)

// A Template is safe for concurrent use.
type Template struct {
	text      string
	variables []Variable
	uses      []use
	literals  int

	pattern  *regexp.Regexp
	captures []use // one for each group of the pattern; with no name for a run of name=value pairs
}

// A Variable is a name in a template.
type Variable struct {
	Name     string
	List     bool // it has the modifier *
	Optional bool // each of its expressions can expand to nothing
}

// A use is one mention of a variable.
type use struct {
	name     string
	operator string
	list     bool
	prefix   int // the length in {name:3}, or 0
}

var (
	expressionPattern = regexp.MustCompile(`\{([+#./;?&]?)([^{}]*)\}`)
	usePattern        = regexp.MustCompile(`^((?:\w|%[[:xdigit:]]{2})+(?:\.(?:\w|%[[:xdigit:]]{2})+)*)(?:(\*)|:([1-9]\d{0,3}))?$`)
)

// Parse reads a template of any of the RFC's four levels.
func Parse(text string) (*Template, error) {
	t := &Template{text: text}
	pattern, end := "^", 0
	for _, at := range append(expressionPattern.FindAllStringSubmatchIndex(text, -1), []int{len(text)}) {
		literal := text[end:at[0]]
		if i := strings.IndexAny(literal, "{}"); i >= 0 {
			return nil, fmt.Errorf("the brace at offset %d has no partner", end+i)
		}
		literal = normalize(literal)
		t.literals += len(literal)
		pattern += regexp.QuoteMeta(literal)
		if len(at) == 1 {
			break
		}
		uses, err := t.addUses(text[at[2]:at[3]], text[at[4]:at[5]])
		if err != nil {
			return nil, err
		}
		pattern += t.addCaptures(uses)
		end = at[1]
	}
	var err error
	t.pattern, err = regexp.Compile(pattern + "$")
	return t, err
}

func (t *Template) addUses(operator, list string) (uses []use, _ error) {
	for text := range strings.SplitSeq(list, ",") {
		parts := usePattern.FindStringSubmatch(text)
		if parts == nil {
			return nil, fmt.Errorf("%q is not a variable: want letters, digits and _, and then perhaps * or a length such as :3", text)
		}
		prefix, _ := strconv.Atoi(parts[3])
		u := use{name: parts[1], operator: operator, list: parts[2] != "", prefix: prefix}
		optional := operator != "" && operator != "+"
		switch i := slices.IndexFunc(t.variables, func(v Variable) bool { return v.Name == u.name }); {
		case i < 0:
			t.variables = append(t.variables, Variable{Name: u.name, List: u.list, Optional: optional})
		case t.variables[i].List != u.list:
			return nil, fmt.Errorf("the variable %s has * in only some places", u.name)
		case !optional:
			t.variables[i].Optional = false
		}
		uses = append(uses, u)
	}
	t.uses = append(t.uses, uses...)
	return uses, nil
}

// Variables returns the variables in the order of their first mention. Do not change them.
func (t *Template) Variables() []Variable { return t.variables }

// Literals returns the length of the text outside the expressions. Of two
// templates that match, that with more is the more specific.
func (t *Template) Literals() int { return t.literals }

// Expand returns the URI for the values, of which a variable that is no list has
// one. It fails if the URI would match as other values, and so name another resource.
func (t *Template) Expand(values map[string][]string) (string, error) {
	substitutions := stduritemplate.Substitutions{}
	for _, u := range t.uses {
		items := slices.Clone(values[u.name])
		if u.operator == "+" || u.operator == "#" { // these would take "%41" for "A"
			for i := range items {
				items[i] = strings.ReplaceAll(items[i], "%", "%25")
			}
		}
		if u.list {
			substitutions[u.name] = items
		} else if len(items) > 0 {
			substitutions[u.name] = items[0]
		}
	}
	uri, err := stduritemplate.Expand(t.text, substitutions)
	if err != nil {
		return "", err
	}
	matched, ok := t.Match(uri)
	for _, u := range t.uses {
		ok = ok && slices.Equal(u.cut(matched[u.name]), u.cut(values[u.name]))
	}
	if !ok {
		return "", fmt.Errorf("the values give %q, which would not be read back as them: one is empty, or holds a separator", uri)
	}
	return uri, nil
}

// cut returns what the use shows of a variable's value.
func (u use) cut(items []string) []string {
	if u.prefix == 0 || len(items) != 1 {
		return items
	}
	runes := []rune(items[0])
	return []string{string(runes[:min(u.prefix, len(runes))])}
}
