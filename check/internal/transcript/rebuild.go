package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

var (
	// An id may be printed with its Go type.
	numericID = regexp.MustCompile(`^(?:(?:int|float)\d*:)?(-?\d+)$`)
	// jsonObject tells an object from a Go struct that is printed in braces.
	jsonObject = regexp.MustCompile(`^\{\s*["}]`)
)

// rebuildFrame queues the frame whose members a record has as fields of its
// own, beside at least a time and a level or the like.
func (r *Reader) rebuildFrame(fields []field, origin Origin) bool {
	parts, others := map[string]field{}, 0
	for _, f := range fields {
		switch f.name {
		case "method", "id", "params", "result", "error":
			parts[f.name] = f
		default:
			others++
		}
	}
	has := func(name string) bool { return len(parts[name].text) > 0 }
	method := string(parts["method"].text)
	if others < 2 || !methodName.MatchString(method) || has("id") == strings.HasPrefix(method, "notifications/") {
		return false
	}

	text := []byte(`{"jsonrpc":"2.0"`)
	if has("id") {
		text = fmt.Appendf(text, `,"id":%s`, idText(parts["id"].text))
	}
	var body field
	switch {
	case has("id") && (has("result") || has("error")):
		origin.Answers, body = method, parts["result"] // an error is never logged whole
	case has("params"):
		text, body = fmt.Appendf(text, `,"method":%q`, method), parts["params"]
	default:
		return false
	}
	origin.Rebuilt, origin.BodyOmitted = true, !jsonObject.Match(body.text)
	if !origin.BodyOmitted {
		text = fmt.Appendf(text, `,%q:%s`, body.name, bytes.ReplaceAll(body.text, []byte("\n"), []byte(" ")))
	}
	r.found(Piece{Text: append(text, '}'), Line: parts["method"].line, Origin: &origin})
	return true
}

func idText(logged []byte) []byte {
	if number := numericID.FindSubmatch(logged); number != nil {
		return number[1]
	}
	text, _ := json.Marshal(strings.TrimPrefix(string(logged), "string:")) // a string always encodes
	return text
}
