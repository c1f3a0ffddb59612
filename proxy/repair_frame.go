package proxy

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	droppedNull = "dropped a null member"
	readAsEmpty = "read an empty array as an empty object"
)

// mendEnvelope mends the top level of a frame.
func mendEnvelope(frame []byte, sender tables.Sender) (_ []byte, repairs []repair) {
	isNull := func(name string) bool { return string(rawjson.Find(frame, name)) == "null" }
	for _, name := range []string{"params", "error", "result"} {
		switch {
		case !isNull(name):
		case name == "result" && rawjson.Find(frame, "error") == nil:
			frame, repairs = rawjson.With(frame, []byte("{}"), name), append(repairs, repair{"/result", "read null as an empty object"})
		default:
			frame, repairs = rawjson.With(frame, nil, name), append(repairs, repair{"/" + name, droppedNull})
		}
	}
	// The proxy's own ids are integers, so one in quotes can mean nothing else.
	id := rawjson.Text(rawjson.Find(frame, "id"))
	if n, err := strconv.ParseUint(id, 10, 63); err == nil && sender == tables.Server && rawjson.Find(frame, "method") == nil {
		frame, repairs = rawjson.With(frame, strconv.AppendUint(nil, n, 10), "id"), append(repairs, repair{"/id", "read a string as the request's number"})
	}
	return frame, repairs
}

// mendValue mends the value that a fault is about, and says how, or else returns "".
func mendValue(frame []byte, fault *codec.Error) (mended []byte, what string) {
	path := jsonptr.Split(fault.Pointer)
	if fault.Cause == codec.CauseMissing && fault.Pointer == "/result/content" && rawjson.Find(frame, "result", "structuredContent") != nil {
		return rawjson.With(frame, []byte("[]"), path...), "added the missing content"
	}
	if fault.Cause != codec.CauseInvalid || len(path) == 0 || path[0] != "params" && path[0] != "result" {
		return frame, ""
	}
	parentAt := rawjson.Offset(frame, jsonptr.Join(path[:len(path)-1]))
	parent := frame[parentAt:min(rawjson.ValueEnd(frame, parentAt), len(frame))]
	name := path[len(path)-1]
	var replacement []byte
	switch value := rawjson.Find(parent, name); {
	case string(value) == "null":
		what = droppedNull
	case isEmptyArray(value): // which is how PHP and Lua write an empty map
		replacement, what = []byte("{}"), readAsEmpty
	default:
		return frame, ""
	}
	return slices.Concat(frame[:parentAt], rawjson.With(parent, replacement, name), frame[parentAt+len(parent):]), what
}

func isEmptyArray(value []byte) bool {
	rest, isArray := bytes.CutPrefix(value, []byte("["))
	return isArray && string(bytes.TrimSpace(rest)) == "]"
}
