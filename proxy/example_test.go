package proxy_test

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/mcpwire/mcpwire/proxy"
)

// The server is a handler in this process, whose tool returns audio. The client's revision has none.
func Example() {
	server := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case strings.Contains(string(request), `"initialize"`):
			io.WriteString(w, `{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"s","version":"1"}}}`)
		case strings.Contains(string(request), `"tools/call"`):
			io.WriteString(w, `{"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"audio","data":"AAAA","mimeType":"audio/wav"}]}}`)
		default:
			w.WriteHeader(http.StatusAccepted)
		}
	})
	p, err := proxy.New(proxy.Handler(server), proxy.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	post := func(session, frame string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(frame))
		r.Header = http.Header{"Content-Type": {"application/json"}, "Mcp-Session-Id": {session}}
		p.ServeHTTP(w, r)
		return w
	}
	hello := post("", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}`)
	reply := post(hello.Header().Get("Mcp-Session-Id"), `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"sing"}}`)
	fmt.Println(strings.Contains(reply.Body.String(), `"type":"text"`), strings.Contains(reply.Body.String(), `"type":"audio"`))
	// Output: true false
}
