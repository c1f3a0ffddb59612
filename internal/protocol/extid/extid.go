// Package extid holds the grammar of an extension's identifier, for the
// generator and for package ext.
package extid

import (
	"errors"
	"fmt"
	"strings"
)

const (
	letters      = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumeric = letters + "0123456789"
)

// Check returns what keeps id from being a _meta key with a prefix, if anything does.
func Check(id string) error {
	prefix, name, ok := strings.Cut(id, "/")
	if !ok {
		return errors.New(`it needs a reversed domain and a slash before its name, as in "com.example/search"`)
	}
	for label := range strings.SplitSeq(prefix, ".") {
		if !isWord(label, letters, "-") {
			return fmt.Errorf("the label %.80q must start with a letter, end with a letter or digit, and have only those and - between", label)
		}
	}
	if name != "" && !isWord(name, alphanumeric, "-_.") {
		return fmt.Errorf("the name %.80q must start and end with a letter or digit, and have only those and - _ . between", name)
	}
	return nil
}

// isWord reports whether text starts with one of first, and has punctuation only inside.
func isWord(text, first, punctuation string) bool {
	return text != "" && strings.Contains(first, text[:1]) && strings.Contains(alphanumeric, text[len(text)-1:]) &&
		strings.Trim(text, alphanumeric+punctuation) == ""
}
