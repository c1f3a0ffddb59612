package sets

import (
	"mime"
	"path"
	"strings"
)

// MediaTypeOf returns the media type for a file's name, or nil for an unknown extension.
func MediaTypeOf(name string) *string {
	extension := strings.ToLower(path.Ext(name))
	if extension == ".md" { // the commonest of all here, and not in Go's own table
		return new("text/markdown")
	}
	if mediaType, _, _ := strings.Cut(mime.TypeByExtension(extension), ";"); mediaType != "" {
		return &mediaType
	}
	return nil
}
