package transcript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// timestamp matches a date, a time of day, or seconds since 1970.
	timestamp = regexp.MustCompile(`\d{4}[-/]\d\d[-/]\d\d|\d:\d\d:\d\d|^1\d{9}`)
	// connectionField matches the name of a field that identifies a connection.
	connectionField = regexp.MustCompile(`(?i)^(mcp[-_.]?)?(session|conn|connection)([-_.]?id)?$`)
)

// describe adds the short fields of a record, and those of the small objects in it.
func (o *Origin) describe(fields []field) {
	const maxWords, maxLength = 64, 200
	o.Words = slices.Clip(o.Words)
	for _, f := range fields {
		if len(o.Words) >= maxWords || len(f.text) > maxLength || f.kind != word && mayHoldFrame(f.text) {
			continue
		}
		text := string(f.text)
		switch {
		case f.kind == jsonValue:
			o.describe(slices.Collect(fieldsOf(f.text, 0)))
		case f.name != "" && connectionField.MatchString(f.name):
			if !slices.Contains([]string{"", "-", "null", "undefined", "None"}, text) {
				o.Connection = text
			}
		default:
			for word := range strings.FieldsSeq(text) {
				if len(word) < len("0:00:00") || !timestamp.MatchString(word) {
					o.Words = append(o.Words, f.name+"="+word)
				}
			}
		}
	}
}

// around returns the origin of a piece within a string of this origin.
func (o Origin) around(inner *Origin) *Origin {
	o.Words, o.Connection = slices.Concat(o.Words, inner.Words), cmp.Or(inner.Connection, o.Connection)
	o.Rebuilt, o.BodyOmitted, o.Answers = inner.Rebuilt, inner.BodyOmitted, inner.Answers
	return &o
}
