package jsonrpc

import (
	"encoding/json"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
)

func TestAppendRefusesWhatWouldNotReadBack(t *testing.T) {
	var smuggled codec.Extra
	smuggled.Set("id", json.RawMessage("1"))
	object, one := json.RawMessage("{}"), IntID(1)
	for name, c := range map[string]struct {
		m       Message
		pointer string
	}{
		"no kind":             {Message{}, ""},
		"request without id":  {Message{Kind: KindRequest}, "/id"},
		"result without id":   {Message{Kind: KindResult, Result: object}, "/id"},
		"notification and id": {Message{Kind: KindNotification, ID: one}, ""},
		"null id on a result": {Message{Kind: KindResult, NullID: true, Result: object}, ""},
		"no result":           {Message{Kind: KindResult, ID: one}, "/result"},
		"no error":            {Message{Kind: KindError}, "/error"},
		"result and error":    {Message{Kind: KindResult, ID: one, Result: object, Error: &Error{}}, ""},
		"list as params":      {Message{Kind: KindNotification, Params: json.RawMessage("[]")}, "/params"},
		"params break out":    {Message{Kind: KindNotification, Params: json.RawMessage(`{},"id":1`)}, "/params"},
		"broken data":         {Message{Kind: KindError, Error: &Error{Data: json.RawMessage("nul")}}, "/error/data"},
		"id in Extra":         {Message{Kind: KindNotification, Extra: smuggled}, "/id"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := c.m.Append([]byte("kept"))
			if f := faultOf(t, err); string(got) != "kept" || f.Pointer != c.pointer {
				t.Errorf("got %s and %v, want a fault at %q", got, err, c.pointer)
			}
		})
	}
	if got, err := AppendBatch(nil, nil); err == nil {
		t.Errorf("an empty batch was written as %s", got)
	}
}

func TestAllocations(t *testing.T) {
	// AllocsPerRun rounds down, which absorbs the pool's rare misses.
	buf, body := make([]byte, 0, 256), &Error{Code: 1, Message: "any value"}
	if n := testing.AllocsPerRun(1000, func() { buf, _ = AppendResult(buf[:0], eras.V20260728, IntID(1), body) }); n != 0 {
		t.Errorf("AppendResult allocates %v times", n)
	}
	if want := `{"jsonrpc":"2.0","id":1,"result":{"code":1,"message":"any value"}}`; string(buf) != want {
		t.Errorf("got %s, want %s", buf, want)
	}
	if n := testing.AllocsPerRun(1000, func() { _, _ = Parse(request) }); n > 1 {
		t.Errorf("Parse allocates %v times, want only the method", n)
	}
}

func TestErrorIsSafeToPrint(t *testing.T) {
	if got, want := (&Error{Code: -1, Message: "no \"é\"\x1b[2J\n"}).Error(), `no "é"\x1b[2J\n (code -1)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
