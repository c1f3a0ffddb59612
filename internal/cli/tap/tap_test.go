package tap

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpwire/mcpwire/tables"
)

// record returns a summary of each record that traffic leads to, and the file.
func record(t *testing.T, traffic func(*Recorder)) (summaries []string, file string) {
	var out bytes.Buffer
	r := NewRecorder(Options{Out: &out, OnError: func(err error) { t.Error(err) }})
	traffic(r)
	if err := r.Close(time.Minute); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		var l struct {
			Time                         time.Time
			Sender, Method, Text, Base64 string
			Frame                        json.RawMessage
			Status                       json.Number
			End                          bool
		}
		if err := json.Unmarshal([]byte(line), &l); err != nil || l.Time.IsZero() {
			t.Fatalf("%s: %v", line, err)
		}
		summaries = append(summaries, l.Sender+" "+l.Method+string(l.Status)+string(l.Frame)+l.Text+l.Base64+map[bool]string{true: "end"}[l.End])
	}
	return summaries, out.String()
}

func TestLinesAreFoundInAnyPieces(t *testing.T) {
	const text = "{\"a\":1}\r\n\nbanner\n\xff\n{\"cut"
	for size := 1; size <= len(text); size++ {
		got, _ := record(t, func(r *Recorder) {
			lines := r.Lines(tables.Server)
			defer lines.Close()
			for rest := text; rest != ""; rest = rest[min(size, len(rest)):] {
				io.WriteString(lines, rest[:min(size, len(rest))])
			}
		})
		if diff := cmp.Diff([]string{`server {"a":1}`, "server banner", "server /w==", `server {"cut`, "server end"}, got); diff != "" {
			t.Fatalf("in pieces of %d: %s", size, diff)
		}
	}
}

func TestHTTPPassesUnchanged(t *testing.T) {
	const stream = "\ufeff: hello\r\n\r\nid: 1\rdata: {\"a\":\rdata: 1}\r\revent: other\ndata: 2\n\nevent:message\r\ndata:3\r\n\r\ndata: cut"
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	io.WriteString(zip, `{"b":2}`)
	zip.Close()
	for _, c := range []struct {
		header  http.Header
		body    string
		records []string
	}{
		{http.Header{"Content-Type": {"text/event-stream"}}, stream, []string{`server {"a":1}`, "server 3"}},
		{http.Header{"Content-Type": {"application/json"}, "Content-Encoding": {"gzip"}}, zipped.String(), []string{`server {"b":2}`}},
		{http.Header{"Set-Cookie": {"secret"}, "Mcp-Session-Id": {"secret"}}, "<html>", []string{"server <html>"}},
	} {
		sent := http.Header{"Authorization": {"secret"}, "Cookie": {"secret"}, "X-Api-Key": {"secret"}, "X-Forwarded-For": {"me"},
			"Accept-Encoding": {"gzip, br"}, "User-Agent": {"host"}, "Content-Length": {"5"}}
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if got := fmt.Sprintln(r.URL, r.Header, string(body)); got != fmt.Sprintln("/api?key=secret&x=1", sent, " { } ") {
				t.Errorf("the server got %s", got)
			}
			w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
			for name, values := range c.header {
				w.Header()[name] = values
			}
			for i := range len(c.body) {
				io.WriteString(w, c.body[i:i+1])
				http.NewResponseController(w).Flush()
			}
		}))
		got, file := record(t, func(r *Recorder) {
			endpoint, _ := url.Parse(server.URL + "/api?key=secret")
			site := httptest.NewServer(r.Reverse(endpoint, slog.Default()))
			defer site.Close()
			req, _ := http.NewRequest(http.MethodPost, site.URL+ownPath+"?x=1", strings.NewReader(" { } "))
			req.Header = sent
			resp, err := site.Client().Do(req)
			if err != nil {
				t.Fatal(err)
			}
			defer resp.Body.Close()
			if body, _ := io.ReadAll(resp.Body); string(body) != c.body || !cmp.Equal(resp.Header, c.header) {
				t.Errorf("the client got %v and %q", resp.Header, body)
			}
		})
		server.Close()
		want := append(append([]string{"client POST{}", "server 200"}, c.records...), "server end")
		if diff := cmp.Diff(want, got); diff != "" || strings.Contains(file, "secret") {
			t.Errorf("%s\n%s", diff, file)
		}
	}
}

func TestAnotherNameForLoopbackIsRefused(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	records, _ := record(t, func(r *Recorder) {
		endpoint, _ := url.Parse(server.URL)
		site := httptest.NewServer(r.Reverse(endpoint, slog.Default()))
		defer site.Close()
		for host, want := range map[string]int{"localhost:1": http.StatusNotFound, "page.example": http.StatusForbidden} {
			req, _ := http.NewRequest(http.MethodGet, site.URL+"/.well-known/x", nil)
			req.Host = host
			resp, err := site.Client().Do(req)
			if err != nil || resp.StatusCode != want {
				t.Fatalf("as %s: %v, %v", host, resp, err)
			}
			resp.Body.Close()
		}
	})
	if records != nil {
		t.Errorf("what is not the endpoint's was recorded: %q", records)
	}
}

func TestTheBodyCanBeReadOnceTheResponseHasStarted(t *testing.T) {
	record(t, func(r *Recorder) {
		site := httptest.NewServer(r.Handler(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			req.Body.Close()
			http.NewResponseController(w).Flush()
			if body, err := io.ReadAll(req.Body); string(body) != "{}" || err != nil {
				t.Errorf("got %q, %v", body, err)
			}
		})))
		defer site.Close()
		resp, err := site.Client().Post(site.URL, "application/json", strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
	})
}

func TestABodyIsRecordedBeforeWhatItLeadsTo(t *testing.T) {
	for _, header := range []http.Header{{"Content-Length": {"9"}}, {"Content-Type": {"application/json"}}} {
		got, _ := record(t, func(r *Recorder) {
			r.Handler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				maps.Copy(w.Header(), header)
				io.WriteString(w, `{"a":"}`)
				io.WriteString(w, `"}`)
				io.WriteString(r.Lines(tables.Client), "next\n")
			})).ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, ownPath, nil))
		})
		if diff := cmp.Diff([]string{"client POST", "server 200", `server {"a":"}"}`, "client next", "server end"}, got); diff != "" {
			t.Error(diff)
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestASlowDiskHoldsUpNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var last string
		r := NewRecorder(Options{Out: writerFunc(func(p []byte) (int, error) {
			time.Sleep(time.Second)
			last = string(p)
			return len(p), nil
		})})
		start, lines := time.Now(), r.Lines(tables.Client)
		lines.Write([]byte("first\n"))
		for range 3 {
			lines.Write(append(make([]byte, maxQueued), '\n'))
		}
		if waited := time.Since(start); waited != 0 {
			t.Errorf("the traffic waited for %v", waited)
		}
		if err := r.Close(time.Millisecond); err != ErrUnfinished {
			t.Errorf("closing early: %v", err)
		}
		if err := r.Close(time.Minute); !strings.Contains(fmt.Sprint(err), "3 of the records") || !strings.Contains(last, `"dropped":3`) {
			t.Errorf("got %v, and the last record %s", err, last)
		}
	})
}

func TestAFullDiskIsReportedOnce(t *testing.T) {
	var reported []string
	r := NewRecorder(Options{
		Out:     writerFunc(func([]byte) (int, error) { return 0, errors.New("full") }),
		OnError: func(err error) { reported = append(reported, err.Error()) },
	})
	io.WriteString(r.Lines(tables.Client), "1\n2\n")
	if err := r.Close(time.Minute); err != nil || !cmp.Equal(reported, []string{"recording has stopped: full"}) {
		t.Errorf("got %v and %q", err, reported)
	}
}
