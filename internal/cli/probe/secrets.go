package probe

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

const (
	hidden = "[hidden]"
	// A secret shorter than this is hidden only as a whole word, or "1" would spoil every date.
	short = 6
	// Messages cut long values short, so a secret's start is hidden too: from
	// this length on, or before an ellipsis.
	minPrefix = 10
	// An argument shorter than this is not looked for in the server's output.
	shortestArgument = 4
	// A step of a URL's path counts as a secret from this length on.
	longStep = 16
)

// secrets are the spellings of what only the server may see. Servers do repeat
// them, as in "invalid token X".
type secrets []string

func secretsOf(u *url.URL, header http.Header) (s secrets) {
	if password, _ := u.User.Password(); u.User != nil {
		s.add(u.User.Username(), password, base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		value := pair[strings.Index(pair, "=")+1:]
		plain, _ := url.QueryUnescape(value)
		s.add(value, plain)
	}
	for step := range strings.SplitSeq(u.Path, "/") {
		if len(step) >= longStep {
			s.add(step)
		}
	}
	for name, values := range header {
		for _, value := range values {
			s.addHeader(name, value)
		}
	}
	return s
}

// addHeader adds a value, and the parts of it that a server would take out.
func (s *secrets) addHeader(name, value string) {
	s.add(value)
	if scheme, token, ok := strings.Cut(value, " "); ok && name != "Cookie" {
		s.add(strings.TrimSpace(token))
		if pair, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			s.add(strings.SplitN(string(pair), ":", 2)...)
		}
	}
	for part := range strings.FieldsFuncSeq(value, func(c rune) bool { return c == ';' || c == ',' }) {
		if _, inner, ok := strings.Cut(part, "="); ok {
			s.add(strings.Trim(inner, `"= `))
		}
	}
}

func (s *secrets) add(values ...string) {
	for _, value := range values {
		quoted := strconv.Quote(value)
		for _, spelling := range []string{
			value, url.QueryEscape(value), url.PathEscape(value), jsonptr.Escape(value),
			quoted[1 : len(quoted)-1], strings.ReplaceAll(value, "/", `\/`),
		} {
			if spelling != "" && !slices.Contains(*s, spelling) {
				*s = append(*s, spelling)
			}
		}
	}
}

func (s secrets) hide(text string) string {
	if len(s) == 0 {
		return text
	}
	var out strings.Builder
	for i, end := 0, 0; i < len(text); i++ { // end is that of the secrets so far, which may overlap
		if n := s.lengthAt(text, i); n > 0 {
			if i >= end {
				out.WriteString(hidden)
			}
			end = max(end, i+n)
		}
		if i >= end {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// lengthAt returns how much of the text from i on must be hidden.
func (s secrets) lengthAt(text string, i int) (longest int) {
	for _, secret := range s {
		n := 0
		for n < len(secret) && i+n < len(text) && text[i+n] == secret[n] {
			n++
		}
		if n <= longest {
			continue
		}
		whole, cut := n == len(secret), strings.HasPrefix(text[i+n:], "…") || strings.HasPrefix(text[i+n:], "...")
		startsWord, endsWord := !inWord(text, i-1), !inWord(text, i+n)
		if n >= minPrefix || whole && (n >= short || startsWord && endsWord) || cut && (n >= short || startsWord) {
			longest = n
		}
	}
	return longest
}

func inWord(text string, i int) bool {
	return i >= 0 && i < len(text) && ('0' <= text[i] && text[i] <= '9' || 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z')
}

// scalars matches strings, and numbers too long to be ids or codes.
var scalars = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]{5,}`)

// hideInJSON keeps the text valid, and sees through its escapes.
func (s secrets) hideInJSON(text []byte) []byte {
	if len(s) == 0 || text == nil {
		return text
	}
	return scalars.ReplaceAllFunc(text, func(scalar []byte) []byte {
		plain := string(scalar)
		if scalar[0] == '"' {
			plain = rawjson.Text(scalar)
		}
		if safe := s.hide(plain); safe != plain {
			scalar, _ = json.Marshal(safe) // a string always encodes
		}
		return scalar
	})
}

var (
	secretName = regexp.MustCompile(`(?i)key|token|secret|pass|auth|cred|cookie|header|(^|[-_])(pat|pin|pw)$|^-[Hp]$`)
	// plainArgument matches what is surely no secret: a path, a package, a short word or a small number.
	plainArgument = regexp.MustCompile(`^([.~]*/|[A-Z]:[\\/])[\w./\\ @-]*$|^@?[a-z][a-z._/-]{0,60}([@:](latest|[\d.]+))?$|^[\w./-]+\.(js|mjs|ts|py|jar|json|ya?ml|toml|sh)$|^\d{1,5}$|^\.\.?$`)
	// wordyToken matches the tokens that are made of such words all the same.
	wordyToken = regexp.MustCompile(`^(sk|pk|gh.|xox.|glpat)[-_]|^[^/]*(secret|token|passw)|^[a-z]{20,}$`)
	// bareWord matches what may be a password or a setting, unless it names a package, file or subcommand.
	bareWord      = regexp.MustCompile(`^[a-z][a-z_.-]*$|^\d+$`)
	packageOrFile = regexp.MustCompile(`mcp|server|\.[a-z]{2,4}$`)
	subcommand    = regexp.MustCompile(`^(run|exec|start|serve|stdio|tool|dlx|x|npx|uvx?|node|python)$`)
	flagName      = regexp.MustCompile(`^--?[a-zA-Z][a-zA-Z-]*$`)
	assignment    = regexp.MustCompile(`(?s)^([\w.-]+)=([^=].*)$`)
)

// addVariable adds the value of an environment variable, unless it is a short setting or a folder.
func (s *secrets) addVariable(name, value string) {
	if secretName.MatchString(name) || len(value) >= short && !filepath.IsAbs(value) {
		s.addText(value)
	}
}

// addText adds a value, and the parts of it that are secret if it is a URL or a header.
func (s *secrets) addText(value string) {
	s.addHeader("", value)
	if u, err := url.Parse(value); err == nil && u.Host != "" {
		*s = append(*s, secretsOf(u, nil)...)
	} else if name, content, err := parseHeader(value); err == nil {
		s.addHeader(name, content)
	}
}

// addArguments adds those of a command that may be secrets, and returns all as they may be shown.
func (s *secrets) addArguments(args []string) (shown []string) {
	previous := ""
	for _, arg := range args {
		name, value, prefix := previous, arg, ""
		if parts := assignment.FindStringSubmatch(arg); parts != nil {
			name, value, prefix = parts[1], parts[2], parts[1]+"="
		}
		previous = ""
		switch {
		case flagName.MatchString(arg):
			previous = arg
		case secretName.MatchString(name), !plainArgument.MatchString(value), wordyToken.MatchString(value):
			if secretName.MatchString(name) || len(value) >= shortestArgument {
				s.addText(value)
			}
			value = hidden
		case prefix == "" && bareWord.MatchString(value) && !packageOrFile.MatchString(value) && !subcommand.MatchString(value):
			value = hidden // but not in the server's output, where a word such as "read" has other uses
		}
		shown = append(shown, prefix+value)
	}
	return shown
}
