package mcptypes_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// What passes as verbatim must be what decoding and encoding it would have given.
func TestAVerbatimResultIsWhatTheEncoderWouldWrite(t *testing.T) {
	samples := []string{
		`{"content":[{"type":"text","text":"a\ud83d\ude00","annotations":{"audience":["user"],"priority":0.5}}],"isError":true,"acme":null}`,
		`{"content":[{"type":"resource","resource":{"uri":"a:b","text":"\ud83d"}},{"type":"image","data":"AAAA","mimeType":"a/b"}],"_meta":{"a":1}}`,
		`{"content":[{"type":"resource_link","uri":"a:b","name":"n","title":"t","size":1,"icons":[{"src":"a:b"}]}],"structuredContent":{"a":[]}}`,
		`{"resultType":"complete","content":[{"type":"audio","data":"","mimeType":"a/b","_meta":{},"annotations":{"lastModified":"x"}}],` +
			`"structuredContent":1,"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1"}}}`,
	}
	atom := regexp.MustCompile(`"[^"]*"|[0-9.]+|true|null|\[\]|\{\}`)
	var atoms []string
	for _, sample := range samples {
		atoms = append(atoms, atom.FindAllString(sample, -1)...)
	}
	random, passed := rand.New(rand.NewPCG(1, 2)), 0
	for range 10_000 {
		text := []byte(samples[random.IntN(len(samples))])
		for range random.IntN(3) {
			places := atom.FindAllIndex(text, -1)
			at := places[random.IntN(len(places))]
			text = slices.Concat(text[:at[0]], []byte(atoms[random.IntN(len(atoms))]), text[at[1]:])
		}
		for _, rev := range eras.All() {
			var result mcptypes.CallToolResult
			if codec.Unmarshal(rev, text, &result, func(o *genrt.Options) { o.Verbatim = true }) != nil {
				continue
			}
			passed++
			if err := codec.Unmarshal(rev, text, &result); err != nil {
				t.Fatalf("%s passes at %s, but: %v", text, rev, err)
			}
			written, err := codec.Marshal(rev, &result)
			if err != nil || !sameJSON(text, written) {
				t.Fatalf("%s passes at %s, but is written as %s, %v", text, rev, written, err)
			}
		}
	}
	if passed < 1000 {
		t.Errorf("only %d passed", passed)
	}
}

func sameJSON(a, b []byte) bool {
	var x, y any
	return bytes.Equal(a, b) || json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}
