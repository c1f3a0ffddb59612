package rawjson_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/testutil/schemagen"
)

func sorted(text []byte) string {
	var out strings.Builder
	w := bufio.NewWriter(&out)
	rawjson.WriteSorted(w, text, "kind")
	w.Flush()
	return out.String()
}

func TestWriteSortedWritesAsEncodingJSON(t *testing.T) {
	texts := [][]byte{[]byte(` { "b" : [ ] , "a":1, "\u0061":{ }, "<":["\u2028&\u007f\ud800", {"kind":1.0E0}], "kind":[{}] } `)}
	random := schemagen.NewRandom(1)
	for range 300 {
		texts = append(texts, random.Marshal(map[string]any{"kind": 1, "b": random.Schema(), "a": random.Value(random.Schema())}))
	}
	for _, text := range texts {
		var object map[string]any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&object); err != nil {
			t.Fatal(err)
		}
		delete(object, "kind")
		if want, _ := json.Marshal(object); sorted(text) != string(want) {
			t.Fatalf("%s:\n got %s\nwant %s", text, sorted(text), want)
		}
	}
	for end := range texts[0] {
		sorted(texts[0][:end]) // must not panic
	}
}

func TestWriteSortedBuildsNoTree(t *testing.T) {
	item := strings.Repeat(`{"":`, 100) + "0" + strings.Repeat("}", 100)
	text := []byte("[" + strings.Repeat(item+",", 2000) + "0]")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	rawjson.WriteSorted(bufio.NewWriter(io.Discard), text)
	runtime.ReadMemStats(&after)
	if ratio := (after.TotalAlloc - before.TotalAlloc) / uint64(len(text)); ratio > 8 {
		t.Errorf("allocated %d bytes for each of the text", ratio)
	}
}
