package proof

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A growth is an input that can be made at any size, and that would show a
// decoder or encoder doing more than linear work.
type growth struct {
	name  string
	as    definition
	size  int
	input func(n int) string
	opts  []codec.Option
}

// listOf joins n items. An item's # is replaced by its index.
func listOf(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
	}
	return strings.Join(items, ",")
}

func nested(n int) string { return strings.Repeat(`{"a":`, n) + "0" + strings.Repeat("}", n) }

func blocks(block string) func(int) string {
	return func(n int) string { return `{"content":[` + listOf(n, block) + `]}` }
}

var toolResult = definition{eras.V20251125, "CallToolResult"}

var growths = []growth{
	{"unknown-members", toolResult, 100_000, func(n int) string { return `{"content":[],` + listOf(n, `"key#":#`) + `}` }, nil},
	{"content-blocks", toolResult, 100_000, blocks(`{"type":"text","text":"block #"}`), nil},
	{"deep-meta", toolResult, 50_000, func(n int) string { return `{"content":[],"_meta":` + nested(n) + `}` }, []codec.Option{codec.MaxDepth(100_000)}},
	{"tag-last", definition{eras.V20260728, "InputRequiredResult"}, 100_000, func(n int) string {
		return `{"inputRequests":{"k":{"params":{"maxTokens":1,"messages":[{"role":"user","content":{"content":[` +
			listOf(n, `{"resource":{"uri":"u#","blob":""},"type":"resource"}`) +
			`],"toolUseId":"t","type":"tool_result"}}]},"method":"sampling/createMessage"}},"resultType":"input_required"}`
	}, nil},
	{"long-string", toolResult, 60 << 20, func(n int) string {
		return `{"content":[{"text":"` + strings.Repeat(`fourteen bytes\n`, n/16) + `","type":"text"}]}`
	}, nil},
	{"map-entries", definition{eras.V20251125, "GetPromptRequestParams"}, 100_000, func(n int) string {
		return `{"name":"p","arguments":{` + listOf(n, `"key#":"v"`) + `}}`
	}, nil},
	{"misfit-members", definition{eras.V20241105, "CallToolResult"}, 100_000, blocks(`{"type":"text","text":"","_meta":#}`), nil},
	{"lenient-repairs", toolResult, 100_000, blocks(`{"type":"text","text":"","annotations":null}`), []codec.Option{codec.Lenient(func(codec.Repair) {})}},
	{"lenient-arms", definition{eras.V20241105, "CallToolResult"}, 100_000, blocks(`{"data":"","mimeType":"","type":"audio"}`), []codec.Option{codec.Lenient(func(codec.Repair) {})}},
}

// roundTrip decodes data and encodes it again, at a revision that has all arms.
func (g growth) roundTrip(t testing.TB, data []byte) {
	v, err := g.as.unmarshal(data, g.opts...)
	if err == nil {
		_, err = codec.Marshal(max(g.as.rev, eras.V20251125), v, g.opts...)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// BenchmarkGrowth runs each input beside a tenth of it. Growth is linear if the
// two have about the same MB/s.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range growths {
		for _, n := range []int{g.size / 10, g.size} {
			b.Run(fmt.Sprintf("%s/n=%d", g.name, n), func(b *testing.B) {
				data := []byte(g.input(n))
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					g.roundTrip(b, data)
				}
			})
		}
	}
}

func allocated(run func()) float64 {
	var before, after runtime.MemStats
	runtime.GC() // twice, to empty the pools
	runtime.GC()
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestMemoryGrowsLinearly(t *testing.T) {
	for _, g := range growths {
		perByte := func(n int) float64 {
			data := []byte(g.input(n))
			return allocated(func() { g.roundTrip(t, data) }) / float64(len(data))
		}
		// Quadratic growth would give ten times as much; slices that double, up to twice.
		if small, large := perByte(g.size/50), perByte(g.size/5); large > 2.5*small {
			t.Errorf("%s: %.1f bytes for each byte of input, and %.1f at a tenth of the size", g.name, large, small)
		}
	}
}

// A refusal is an input past a default limit, at any size from its own up.
type refusal struct {
	limit string
	size  int
	input func(n int) string
	read  func(data []byte) error
}

func readToolResult(data []byte) error { _, err := toolResult.unmarshal(data); return err }
func readMessage(data []byte) error    { _, err := jsonrpc.Parse(data); return err }
func readBatch(data []byte) error      { _, err := jsonrpc.ParseBatch(data); return err }

var refusals = map[string]refusal{
	"value-bytes": {"MaxBytes", codec.DefaultMaxBytes, func(n int) string { return strings.Repeat(" ", n) + "{}" }, readToolResult},
	"frame-bytes": {"MaxBytes", codec.DefaultMaxBytes, func(n int) string { return strings.Repeat(" ", n) + "{}" }, readMessage},
	"value-depth": {"MaxDepth", 100_000, func(n int) string { return `{"content":[],"_meta":` + nested(n) + `}` }, readToolResult},
	"frame-depth": {"MaxDepth", 100_000, func(n int) string { return `{"jsonrpc":"2.0","id":1,"result":` + nested(n) + `}` }, readMessage},
	"batch":       {"MaxBatch", 100_000, func(n int) string { return `[` + listOf(n, `{"jsonrpc":"2.0","method":"m"}`) + `]` }, readBatch},
}

func TestRefusalNamesItsLimit(t *testing.T) {
	for name, r := range refusals {
		var err error
		data := []byte(r.input(r.size))
		used := allocated(func() { err = r.read(data) })
		if !hasCause(err, codec.CauseLimit) || !strings.Contains(err.Error(), r.limit) || used > float64(len(data))/4 {
			t.Errorf("%s: %.200v, after allocating %.0f bytes for %d", name, err, used, len(data))
		}
	}
}

// BenchmarkRefusal runs each input beside one of twice the size. A refusal that
// stops at the limit takes the same time for both.
func BenchmarkRefusal(b *testing.B) {
	for name, r := range refusals {
		for _, n := range []int{r.size, 2 * r.size} {
			b.Run(fmt.Sprintf("%s/n=%d", name, n), func(b *testing.B) {
				data := []byte(r.input(n))
				b.ReportAllocs()
				for b.Loop() {
					if r.read(data) == nil {
						b.Fatal("accepted")
					}
				}
			})
		}
	}
}
