// Package jsonptr builds and splits JSON pointers (RFC 6901).
package jsonptr

import "strings"

// Escape spells a member name as it stands in a pointer.
func Escape(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}

// unescape takes ~1 first, or ~01 would become a slash.
func unescape(token string) string {
	return strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
}

// Step returns the text that extends a pointer by one member name or index.
func Step(name string) string { return "/" + Escape(name) }

// Join returns the pointer of a path of member names and indexes.
func Join(path []string) string {
	var b strings.Builder
	for _, name := range path {
		b.WriteByte('/')
		b.WriteString(Escape(name))
	}
	return b.String()
}

// Split undoes [Join]. It ignores what comes before the first slash.
func Split(pointer string) []string {
	path := strings.Split(pointer, "/")[1:]
	for i, token := range path {
		path[i] = unescape(token)
	}
	return path
}
