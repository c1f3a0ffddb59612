// Ready is the floor. It parses nothing: it finds a request's id and limit, and
// writes a reply that it made at the start.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync"

	"github.com/mcpwire/mcpwire/compare/bench/books"
	"github.com/mcpwire/mcpwire/compare/bench/measured"
)

// endings are what follows the id in a reply, by the limit.
// A request without one is the proxy's server/discover.
var endings = map[string][]byte{
	"": []byte(`,"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"ttlMs":0,"cacheScope":"private"}}`),
}

func appendReply(dst, request []byte) []byte {
	dst = append(append(dst, `{"jsonrpc":"2.0","id":`...), numberAfter(request, `"id":`)...)
	return append(dst, endings[string(numberAfter(request, `"limit":`))]...)
}

func numberAfter(request []byte, name string) []byte {
	_, rest, _ := bytes.Cut(request, []byte(name))
	return rest[:max(bytes.IndexAny(rest, ",}"), 0)]
}

func serveStdio() error {
	var reply []byte
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		reply = append(appendReply(reply[:0], lines.Bytes()), '\n')
		if _, err := os.Stdout.Write(reply); err != nil {
			return err
		}
	}
	return lines.Err()
}

func serveHTTP(w http.ResponseWriter, r *http.Request) {
	request, err := io.ReadAll(r.Body)
	measured.Check(err)
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendReply((*buffer)[:0], request)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(*buffer)))
	w.Write(*buffer)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func main() {
	for limit := 1; limit <= 100; limit++ {
		structured, err := json.Marshal(books.Find(books.Search{Limit: limit}))
		measured.Check(err)
		endings[strconv.Itoa(limit)] = fmt.Appendf(nil,
			`,"result":{"resultType":"complete","content":[{"type":"text","text":%q}],"structuredContent":%s}}`, structured, structured)
	}
	measured.Main(serveStdio, http.HandlerFunc(serveHTTP))
}
