package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
)

func hasCause(err error, cause codec.Cause) bool {
	e, ok := errors.AsType[*codec.Error](err)
	return ok && e.Cause == cause
}

// FuzzScanner holds both ways through the scanner, skipping and reading, and the
// string writer, to encoding/json.
func FuzzScanner(f *testing.F) {
	for _, text := range []string{
		` {"a" : [0, -1.5E+3, true, false, null, {}, []], "\u0061": "é\n\/\ud83d\ude00"} `,
		`"\ud800\u0041\udc00\ud800"`, "\"\xed\xa0\x80\"", "\"12345678\x1f\"", `"\u12"`, "\ufeff1",
		`01`, `1.`, `-`, `1e`, `[1,]`, `{"a":1,}`, `{"a"}`, `nul`, `1 1`, ``, strings.Repeat("[", 513) + strings.Repeat("]", 513),
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var text string
		if written := genrt.AppendText(nil, string(data)); json.Unmarshal(written, &text) != nil || !utf8.Valid(written) || text != string([]rune(string(data))) {
			t.Errorf("as a string it is written %q", written)
		}

		var got, want any
		var skipped []byte
		skipErr := genrt.Decode("", data, genrt.Options{}, func(d *genrt.Decoder) { skipped = d.Skip() })
		readErr := genrt.Decode("", data, genrt.Options{}, func(d *genrt.Decoder) { got = readTree(d) })
		if hasCause(skipErr, codec.CauseLimit) && readErr != nil && bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > codec.DefaultMaxDepth {
			return
		}
		isJSON := json.Valid(data) && utf8.Valid(data)
		if (skipErr == nil) != isJSON || (readErr == nil) != isJSON {
			t.Fatalf("JSON: %v, but skipping gives %v and reading %v", isJSON, skipErr, readErr)
		}
		if !isJSON {
			return
		}
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(got, want) || !bytes.Equal(skipped, bytes.TrimSpace(data)) {
			t.Errorf("read %#v and skipped %q; encoding/json reads %#v, %v", got, skipped, want, err)
		}
	})
}

func readTree(d *genrt.Decoder) any {
	switch d.Peek() {
	case '{':
		object := map[string]any{}
		for o := d.Object(); d.Next(&o); {
			name := string(o.Key)
			object[name] = readTree(d)
		}
		return object
	case '[':
		array := []any{}
		for a := d.Array(); d.Item(&a); {
			array = append(array, readTree(d))
		}
		return array
	case '"':
		return d.Text()
	case 't', 'f':
		return d.Bool()
	}
	if d.Null() {
		return nil
	}
	return json.Number(d.Number("a value"))
}

// FuzzFrames holds the frame parser and the table's decoders to the reference.
func FuzzFrames(f *testing.F) {
	var frames []frame
	for _, rev := range eras.All() {
		c := newCorpus(f, rev)
		add := func(s sample) {
			if subject, ok := s.subject.(frame); ok {
				f.Add(uint16(len(frames)), c.Marshal(s.value))
				frames = append(frames, subject)
			}
		}
		for _, name := range c.doc.Definitions() {
			add(c.sample(name))
		}
		for _, row := range c.requests {
			add(c.response(row))
		}
	}
	f.Fuzz(func(t *testing.T, which uint16, data []byte) {
		judgeBytes(t, frames[int(which)%len(frames)], data)
	})
}

// FuzzDecoders holds every generated type to the reference, and writes what it
// reads, strictly or leniently, at every revision.
func FuzzDecoders(f *testing.F) {
	var definitions []definition
	for _, rev := range eras.All() {
		c := newCorpus(f, rev)
		for _, name := range c.doc.Definitions() {
			if d := (definition{rev, name}); d.hasType() {
				f.Add(uint16(len(definitions)), c.Marshal(c.valid(name)))
				definitions = append(definitions, d)
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint16, data []byte) {
		d, repairs := definitions[int(which)%len(definitions)], 0
		_, strictErr := d.unmarshal(data)
		v, err := d.unmarshal(data, codec.Lenient(func(codec.Repair) { repairs++ }))
		if (strictErr == nil) != (err == nil && repairs == 0) {
			t.Errorf("%s: strict decoding gives %v, lenient %v with %d repairs", d, strictErr, err, repairs)
		}
		if judgeBytes(t, d, data) && err == nil {
			if err := checkEverywhere(v, new(tally)); err != nil {
				t.Errorf("%s: %v", d, err)
			}
		}
	})
}

// judgeBytes reports whether the reference could judge. It cannot where JSON has
// no one meaning, or is past its limits; the codec then need only not panic.
func judgeBytes(t *testing.T, s subject, data []byte) bool {
	doc, err := jsonvalue.Parse(data, codec.DefaultMaxDepth)
	if err != nil && json.Valid(data) && utf8.Valid(data) {
		if encode, err := s.decode(data); err == nil {
			if written, err := encode(); err == nil && !json.Valid(written) {
				t.Errorf("%s: written as %q", s, written)
			}
		}
		return false
	}
	if errors.Is(err, jsonvalue.ErrDepth) || errors.Is(err, jsonvalue.ErrNumber) {
		// It is no JSON, but the reference stops at a limit before it finds that out.
		if _, err := s.decode(data); err == nil {
			t.Errorf("%s: the codec takes text that is not JSON", s)
		}
		return false
	}
	if _, err := judge(s, data, doc.Root); err != nil {
		t.Errorf("%s: %v", s, err)
	}
	return true
}
