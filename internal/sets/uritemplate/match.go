package uritemplate

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// addCaptures returns the regular expression for one expression of the template.
// Values are matched lazily, so that {name}{.ext} leaves ext its part.
func (t *Template) addCaptures(uses []use) string {
	operator := uses[0].operator
	if named(operator) {
		t.captures = append(t.captures, use{operator: operator})
		return map[string]string{";": `(;[^/?#]*?)?`, "?": `(\?[^#]*?)?`, "&": `(&[^#]*?)?`}[operator]
	}
	t.captures = append(t.captures, uses...)
	var pattern string
	for i, u := range uses {
		excluded := "/?#"
		if operator == "+" || operator == "#" {
			excluded = " " // normalize leaves none
		}
		if !u.list && (len(uses) > 1 || operator == ".") {
			excluded += separator(operator)
		}
		switch {
		case operator == "/" && u.list:
			pattern += `(?:/([^?#]*?))?`
		case operator == "/" || operator == ".":
			pattern += `(?:\` + operator + `([^` + excluded + `]*?))?`
		case operator == "#" && i == 0:
			pattern += `(?:#([^` + excluded + `]*?))?`
		case operator == "#":
			pattern += `(?:,([^` + excluded + `]*?))?`
		case i == 0:
			pattern += `([^` + excluded + `]+?)`
		default:
			pattern += `,([^` + excluded + `]+?)`
		}
	}
	return pattern
}

// named reports whether an operator writes name=value.
func named(operator string) bool { return operator == ";" || operator == "?" || operator == "&" }

func separator(operator string) string {
	switch operator {
	case "", "+", "#":
		return ","
	case "?":
		return "&"
	}
	return operator
}

// Match returns the decoded values of the variables that the URI gives, and
// reports whether the template matches all of it.
func (t *Template) Match(uri string) (map[string][]string, bool) {
	uri = normalize(uri)
	at := t.pattern.FindStringSubmatchIndex(uri)
	if at == nil {
		return nil, false
	}
	var found []match
	for i, u := range t.captures {
		start, end := at[2*i+2], at[2*i+3]
		switch {
		case start < 0:
		case named(u.operator):
			var ok bool
			if found, ok = t.findPairs(found, u.operator, uri[start+1:end]); !ok {
				return nil, false
			}
		case u.list:
			found = append(found, match{u, strings.Split(uri[start:end], separator(u.operator))})
		default:
			found = append(found, match{u, []string{uri[start:end]}})
		}
	}
	return decodeValues(found)
}

// A match is the text that stands in a URI for one use of a variable.
type match struct {
	use
	items []string
}

// findPairs adds name=value pairs. It refuses a name that the template lacks, and
// a second value for a variable that is no list.
func (t *Template) findPairs(found []match, operator, pairs string) ([]match, bool) {
	for pair := range strings.SplitSeq(pairs, separator(operator)) {
		name, value, _ := strings.Cut(pair, "=")
		isIt := func(u use) bool { return u.name == name && separator(u.operator) == separator(operator) }
		declared, earlier := slices.IndexFunc(t.uses, isIt), slices.IndexFunc(found, func(f match) bool { return isIt(f.use) })
		switch {
		case pair == "":
		case declared < 0, earlier >= 0 && !found[earlier].list:
			return nil, false
		case earlier >= 0:
			found[earlier].items = append(found[earlier].items, value)
		default:
			found = append(found, match{t.uses[declared], []string{value}})
		}
	}
	return found, true
}

// decodeValues decodes the matches, and checks that those of one variable agree.
func decodeValues(found []match) (map[string][]string, bool) {
	values := make(map[string][]string, len(found))
	for _, f := range found {
		for i, item := range f.items {
			decoded, err := url.PathUnescape(item)
			if err != nil || !utf8.ValidString(decoded) {
				return nil, false
			}
			f.items[i] = decoded
		}
		if longest := values[f.name]; longest == nil || len(f.items[0]) > len(longest[0]) {
			values[f.name] = f.items
		}
	}
	for _, f := range found {
		if !slices.Equal(f.items, f.cut(values[f.name])) {
			return nil, false
		}
	}
	return values, true
}

// normalize gives the spellings of a URI one form, as RFC 3986 section 6.2.2 does
// for percent-encoding, and encodes what a URI may not hold as it is.
func normalize(uri string) string {
	const (
		unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
		allowed    = unreserved + ":/?#[]@!$&'()*+,;="
	)
	var normal strings.Builder
	for i := 0; i < len(uri); i++ {
		c, plain := uri[i], allowed
		if c == '%' && i+2 < len(uri) {
			if decoded, err := strconv.ParseUint(uri[i+1:i+3], 16, 8); err == nil {
				c, plain, i = byte(decoded), unreserved, i+2
			}
		}
		if strings.IndexByte(plain, c) >= 0 {
			normal.WriteByte(c)
		} else {
			fmt.Fprintf(&normal, "%%%02X", c)
		}
	}
	return normal.String()
}
