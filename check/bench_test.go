package check_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/check"
)

// busySession returns a stretch of valid modern traffic that leaves no request
// open: a list of 20 tools, then 100 calls and 10 reads. One call in five has
// structured content under an outputSchema, and one in twenty an image.
func busySession() string {
	const sentence = `The quick brown fox, \"à la carte\", jumps over the lazy dog.\n`
	own := meta(`"elicitation":{"form":{}}`)
	var tools []string
	for i := range 19 {
		tools = append(tools, fmt.Sprintf(`{"name":"tool%d","description":"%s","inputSchema":{"type":"object","properties":{"query":{"type":"string"}}}}`, i, strings.Repeat(sentence, 3)))
	}
	frames := []string{call(0, "tools/list", own), answer(0, cached+","+strings.Replace(sumTool, "[", "["+strings.Join(tools, ",")+",", 1))}
	for id := 1; id <= 110; id++ {
		method, params := "tools/call", `"name":"tool1","arguments":{"query":"weather in Paris","limit":10}`
		result := complete + `,"content":[{"type":"text","text":"` + strings.Repeat(sentence, 1+id%10) + `"}]`
		switch {
		case id > 100:
			method, params = "resources/read", `"uri":"file:///notes.txt"`
			result = cached + `,"contents":[{"uri":"file:///notes.txt","text":"` + strings.Repeat(sentence, 30) + `"}]`
		case id%5 == 0:
			params, result = callSum, result+`,"structuredContent":{"n":42}`
		case id%20 == 1:
			result = complete + `,"content":[{"type":"image","mimeType":"image/png","data":"` + strings.Repeat("AAAA", 1024) + `"}]`
		}
		frames = append(frames, call(id, method, params+","+own), answer(id, result))
	}
	return strings.Join(frames, "\n") + "\n"
}

// BenchmarkGigabyte checks a transcript of 1 GB, which is made as it is read.
func BenchmarkGigabyte(b *testing.B) {
	benchmarkRepeated(b, busySession(), 1e9, func(f check.Finding) { b.Error(f) })
}

// benchmarkRepeated checks a session, repeated to a size. Beside it,
// encoding/json checks only the syntax of each line.
func benchmarkRepeated(b *testing.B, session string, size int, report func(check.Finding)) {
	repeats := size/len(session) + 1
	run := func(name string, read func(io.Reader) error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(repeats * len(session)))
			for b.Loop() {
				parts := make([]io.Reader, repeats)
				for i := range parts {
					parts[i] = strings.NewReader(session)
				}
				if err := read(io.MultiReader(parts...)); err != nil {
					b.Fatal(err)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
	run("check", func(r io.Reader) error {
		_, err := check.Read(r, check.Options{}, report)
		return err
	})
	run("json.Valid", func(r io.Reader) error {
		lines := bufio.NewScanner(r)
		for lines.Scan() {
			if !json.Valid(lines.Bytes()) {
				return fmt.Errorf("not JSON: %s", lines.Bytes())
			}
		}
		return lines.Err()
	})
}
