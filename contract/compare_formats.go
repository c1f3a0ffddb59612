package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpwire/mcpwire/internal/textfile/jsonfile"
)

// The keywords here are ignored by validation, so no witness can show a break. But
// the libraries of many peers obey them, and so a change that may be one is undecided.

// A view is a place as one of the two schemas describes it.
type view struct {
	schema
	entry jsonfile.Value
	uses  []use
}

// views returns a place in the schema that values are sent by, and in that which they are read by.
func (w *annotationWalk) views(p place) (sent, read view) {
	old, new := view{w.before, w.old, p.old}, view{w.after, w.new, p.new}
	if w.side == SideOutput {
		return new, old
	}
	return old, new
}

// byType returns, for each type that a place may have, a keyword's value in each
// subschema that allows the type. The zero Value stands for none.
func (v view) byType(keyword string) map[string][]jsonfile.Value {
	var shared jsonfile.Value // as beside a "$ref" or an "anyOf"
	for _, u := range v.uses {
		if u.Types == nil {
			shared = cmp.Or(shared, v.find(u).Find(keyword))
		}
	}
	values := map[string][]jsonfile.Value{}
	for _, u := range v.uses {
		if u.Types != nil {
			for _, name := range u.Types.ToStrings() {
				values[name] = append(values[name], cmp.Or(v.find(u).Find(keyword), shared))
			}
		}
	}
	return values
}

// uncovered returns the first of a sender's values that none of a reader's covers.
func (w *annotationWalk) uncovered(sent, read []jsonfile.Value, covers func(wanted, given jsonfile.Value) bool) (jsonfile.Value, bool) {
	w.steps += len(sent) * len(read)
	if read == nil || w.isOutOfSteps() {
		return jsonfile.Value{}, false
	}
	for _, given := range sent {
		if !slices.ContainsFunc(read, func(wanted jsonfile.Value) bool { return covers(wanted, given) }) {
			return given, true
		}
	}
	return jsonfile.Value{}, false
}

var widerFormat = map[string]string{"int32": "int64", "uint32": "uint64", "float": "double", "uri": "uri-reference", "email": "idn-email"}

func coversFormat(wanted, given jsonfile.Value) bool {
	return !wanted.Exists() || wanted.Text() == given.Text() || wanted.Text() == widerFormat[given.Text()]
}

func (w *annotationWalk) compareFormats(p place) {
	consequence := "must now have the format %s, which the server may enforce"
	if w.side == SideOutput {
		consequence = "may now lack the format %s, which a client may enforce"
	}
	sent, read := w.views(p)
	given, wanted := sent.byType("format"), read.byType("format")
	for _, name := range []string{"integer", "number", "string"} {
		if _, found := w.uncovered(given[name], wanted[name], coversFormat); found {
			w.reportOnce(Undecided, RuleFormatChanged, read.entry, wanted[name][0], "%s "+consequence, p.name(), brief(wanted[name][0]))
			return
		}
	}
	w.compareText(p, RuleFormatChanged, "format")
}

// compareEncodings reports a change in either direction, for an encoding says what a string means.
func (w *annotationWalk) compareEncodings(p place) {
	const keyword = "contentEncoding"
	encodings := func(v view) []jsonfile.Value {
		if byType := v.byType(keyword); len(byType) > 0 {
			return byType["string"]
		}
		return []jsonfile.Value{v.first(keyword)}
	}
	sent, read := w.views(p)
	wanted := encodings(read)
	given, found := w.uncovered(encodings(sent), wanted, func(a, b jsonfile.Value) bool { return strings.EqualFold(a.Text(), b.Text()) })
	switch {
	case !found:
	case given.Exists():
		w.reportOnce(Undecided, RuleEncodingChanged, sent.entry, given, "%s may be sent in the encoding %s, which its reader does not expect", p.name(), brief(given))
	default:
		w.reportOnce(Undecided, RuleEncodingChanged, read.entry, wanted[0], "%s may be sent as plain text, but is read in the encoding %s", p.name(), brief(wanted[0]))
	}
}

// first returns a keyword's outermost value at the place, if it has one.
func (v view) first(keyword string) (value jsonfile.Value) {
	for _, u := range v.uses {
		value = cmp.Or(value, v.find(u).Find(keyword))
	}
	return value
}

// compareNullable reports a null that only OpenAPI 3.0's keyword lets be sent, and nothing lets be read.
func (w *annotationWalk) compareNullable(p place) {
	const keyword = "nullable"
	typeRefusesNull := func(v view) bool {
		byType := v.byType(keyword)
		return len(byType) > 0 && byType["null"] == nil
	}
	sent, read := w.views(p)
	if given := sent.first(keyword); given.IsTrue() && !read.first(keyword).IsTrue() && typeRefusesNull(sent) && typeRefusesNull(read) {
		w.reportOnce(Undecided, RuleNullableChanged, sent.entry, given, `%s may be sent as null by a peer that obeys "nullable", but its reader does not allow that`, p.name())
	}
}
