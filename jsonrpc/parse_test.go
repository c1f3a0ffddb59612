package jsonrpc

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/codec"
)

var validFrames = map[string]Kind{
	`{"jsonrpc":"2.0","id":1,"method":"m","params":{"b":1.50,"a":[]}}`:            KindRequest,
	`{"jsonrpc":"2.0","id":"","method":""}`:                                       KindRequest,
	`{"jsonrpc":"2.0","id":1,"method":"m","z":1,"ID":2,"result":3,"error":4}`:     KindRequest,
	`{"jsonrpc":"2.0","method":"m","params":{}}`:                                  KindNotification,
	`{"jsonrpc":"2.0","id":18446744073709551616,"result":{},"params":7}`:          KindResult,
	`{"jsonrpc":"2.0","id":1,"error":{"code":-1,"message":"","data":null,"x":1}}`: KindError,
	`{"jsonrpc":"2.0","error":{"code":-32700,"message":"m"}}`:                     KindError,
	`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"m"}}`:           KindError,
}

func TestValidFramesRoundTrip(t *testing.T) {
	for frame, kind := range validFrames {
		var spaced bytes.Buffer
		if err := json.Indent(&spaced, []byte(frame), "\r", "\t"); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{frame, spaced.String()} {
			m, err := Parse([]byte(text))
			if err != nil || m.Kind != kind {
				t.Errorf("%s: a %s, %v", text, m.Kind, err)
			}
			if got, err := m.Append(nil); string(got) != frame || err != nil {
				t.Errorf("%s came back as %s, %v", text, got, err)
			}
		}
	}
}

var badFrames = []struct {
	frame, pointer string
	cause          codec.Cause
	id             ID
	kind           Kind
}{
	{``, "", codec.CauseSyntax, ID{}, 0},
	{`{"jsonrpc":"2.0","id":1,"method":"m","params":{"a":`, "/params/a", codec.CauseSyntax, ID{}, 0},
	{`{"jsonrpc":"1.0","id":1,"method":"m"} x`, "", codec.CauseSyntax, ID{}, 0},
	{`{"jsonrpc":"2.0","id":1,"method":"` + "\xff" + `"}`, "/method", codec.CauseSyntax, ID{}, 0},
	{`7`, "", codec.CauseInvalid, ID{}, 0},
	{`[{"jsonrpc":"2.0","method":"m"}]`, "", codec.CauseInvalid, ID{}, 0},
	{`{"jsonrpc":"2.0","id":1}`, "", codec.CauseMissing, IntID(1), 0},
	{`{"method":"m","id":"a"}`, "/jsonrpc", codec.CauseMissing, StringID("a"), KindRequest},
	{`{"jsonrpc":"1.0","method":"m","id":1}`, "/jsonrpc", codec.CauseInvalid, IntID(1), KindRequest},
	{`{"jsonrpc":"2.0","method":5,"id":1}`, "/method", codec.CauseInvalid, IntID(1), KindRequest},
	{`{"jsonrpc":"2.0","id":null,"method":"m"}`, "/id", codec.CauseInvalid, ID{}, KindRequest},
	{`{"jsonrpc":"2.0","id":1.5,"method":"m"}`, "/id", codec.CauseInvalid, ID{}, KindRequest},
	{`{"jsonrpc":"2.0","id":1,"id":2,"method":"m"}`, "/id", codec.CauseDuplicate, ID{}, KindRequest},
	{`{"jsonrpc":"2.0","id":1,"method":"m","m\u0065thod":"n"}`, "/method", codec.CauseDuplicate, IntID(1), KindRequest},
	{`{"jsonrpc":"2.0","x":1,"x":1,"method":"m"}`, "/x", codec.CauseDuplicate, ID{}, KindNotification},
	{`{"jsonrpc":"2.0","id":1,"method":"m","params":[]}`, "/params", codec.CauseInvalid, IntID(1), KindRequest},
	{`{"jsonrpc":"2.0","id":1,"method":"m","params":null}`, "/params", codec.CauseInvalid, IntID(1), KindRequest},
	{`{"jsonrpc":"2.0","id":1,"result":null}`, "/result", codec.CauseInvalid, IntID(1), KindResult},
	{`{"jsonrpc":"2.0","result":{}}`, "/id", codec.CauseMissing, ID{}, KindResult},
	{`{"jsonrpc":"2.0","id":null,"result":{}}`, "/id", codec.CauseInvalid, ID{}, KindResult},
	{`{"jsonrpc":"2.0","id":1,"result":{},"error":{"code":1,"message":""}}`, "/error", codec.CauseInvalid, IntID(1), KindError},
	{`{"jsonrpc":"2.0","id":1,"error":{"code":1.5,"message":""}}`, "/error/code", codec.CauseInvalid, IntID(1), KindError},
	{`{"jsonrpc":"2.0","id":1,"error":{"code":1}}`, "/error/message", codec.CauseMissing, IntID(1), KindError},
}

func faultOf(t *testing.T, err error) *codec.Error {
	t.Helper()
	fault, ok := errors.AsType[*codec.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *codec.Error", err)
	}
	return fault
}

func TestBadFrames(t *testing.T) {
	for _, c := range badFrames {
		t.Run(c.frame, func(t *testing.T) {
			m, err := Parse([]byte(c.frame))
			if f := faultOf(t, err); f.Pointer != c.pointer || f.Cause != c.cause {
				t.Errorf("%s at %q (%v), want %s at %q", f.Cause, f.Pointer, err, c.cause, c.pointer)
			}
			if m.ID != c.id || m.Kind != c.kind {
				t.Errorf("salvaged %s and %s, want %s and %s", m.ID, m.Kind, c.id, c.kind)
			}
			if got := Refusal(err).Code; (got == CodeParseError) != (c.cause == codec.CauseSyntax) {
				t.Errorf("refused with %d", got)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	deep := []byte(`{"jsonrpc":"2.0","id":1,"method":"m","params":` + strings.Repeat("[", 1_000_000))
	m, err := Parse(deep)
	if faultOf(t, err).Cause != codec.CauseLimit || m.ID != IntID(1) {
		t.Errorf("deep nesting: id %s, %v", m.ID, err)
	}
	if _, err := Parse(deep, codec.MaxBytes(10)); !strings.Contains(faultOf(t, err).Expected, "MaxBytes") {
		t.Errorf("a long frame: %v", err)
	}
	if _, err := ParseBatch([]byte(`[1,2,3, never read`), codec.MaxBatch(2)); faultOf(t, err).Cause != codec.CauseLimit {
		t.Errorf("a long batch: %v", err)
	}
	if items, err := ParseBatch([]byte(`[1,2]`), codec.MaxBatch(2)); len(items) != 2 || err != nil {
		t.Errorf("a full batch: %v, %v", items, err)
	}
}

func TestLenientDropsNullParams(t *testing.T) {
	var repairs []string
	m, err := Parse([]byte(`{"jsonrpc":"2.0","method":"m","params":null}`), codec.Lenient(func(r codec.Repair) { repairs = append(repairs, r.Pointer) }))
	if err != nil || m.Params != nil || !reflect.DeepEqual(repairs, []string{"/params"}) {
		t.Errorf("params %s, repairs %v, %v", m.Params, repairs, err)
	}
}

func TestMixedBatchKeepsItsValidMembers(t *testing.T) {
	frame := []byte(` [{"jsonrpc":"2.0","id":1,"method":"a"}, {"id":2,"method":7}, [], {"jsonrpc":"2.0","method":"b"}]`)
	items, err := ParseBatch(frame)
	if !IsBatch(frame) || err != nil || len(items) != 4 {
		t.Fatalf("%v, %v", items, err)
	}
	if f := faultOf(t, items[1].Err); f.Pointer != "/1/method" || frame[f.Offset] != '7' || items[1].Message.ID != IntID(2) {
		t.Errorf("the second member: %+v, %+v", items[1].Message, f)
	}
	if faultOf(t, items[2].Err).Pointer != "/2" {
		t.Errorf("a nested batch: %v", items[2].Err)
	}
	got, err := AppendBatch(nil, []Message{items[0].Message, items[3].Message})
	if want := "[" + string(items[0].Text) + "," + string(items[3].Text) + "]"; string(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	for text, want := range map[string]int64{`[]`: CodeInvalidRequest, `{}`: CodeInvalidRequest, `[{},`: CodeParseError, `[] x`: CodeParseError} {
		if _, err := ParseBatch([]byte(text)); err == nil || Refusal(err).Code != want {
			t.Errorf("%s: %v, want code %d", text, err, want)
		}
	}
}

func TestOnlyTheBodyAliasesTheFrame(t *testing.T) {
	const text = `{"jsonrpc":"2.0","id":"a","error":{"code":1,"message":"m","data":[1]},"x":2,"params":3}`
	frame := []byte(text)
	m, err := Parse(frame)
	clear(frame)
	if got, _ := m.Append(nil); string(got) != text || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if !m.Error.Received() || m.Error.Forward().Received() || !m.Error.Received() {
		t.Error("Forward must clear the mark on a copy only")
	}
}

func FuzzParse(f *testing.F) {
	for frame := range validFrames {
		f.Add([]byte(frame))
	}
	for _, c := range badFrames {
		f.Add([]byte(c.frame))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		m, err := Parse(frame)
		if isJSON := json.Valid(frame) && utf8.Valid(frame); !hasCause(err, codec.CauseLimit) && len(frame) < codec.DefaultMaxDepth && hasCause(err, codec.CauseSyntax) == isJSON {
			t.Fatalf("JSON: %v, but %v", isJSON, err)
		}
		if err != nil {
			return
		}
		once, err := m.Append(nil)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Parse(once)
		if twice, _ := again.Append(nil); err != nil || again.ID != m.ID || !bytes.Equal(once, twice) {
			t.Fatalf("%s became %s, %v", once, twice, err)
		}
	})
}

var request = []byte(`{"jsonrpc":"2.0","id":17,"method":"tools/call","params":{"name":"weather","arguments":{"city":"Oslo","days":3}}}`)

// BenchmarkParse sets Parse beside encoding/json reading the same envelope.
func BenchmarkParse(b *testing.B) {
	b.Run("jsonrpc", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := Parse(request); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("encoding/json", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var m struct {
				JSONRPC, Method string
				ID, Params      json.RawMessage
			}
			if err := json.Unmarshal(request, &m); err != nil {
				b.Fatal(err)
			}
		}
	})
}
