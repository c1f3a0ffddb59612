package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	legacy    = eras.V20251125
	handshake = `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"fake","version":"1"}}`
	toolA     = `{"name":"a","inputSchema":{"type":"object"}}`
	toolB     = `{"name":"b","inputSchema":{"type":"object"}}`
)

func run(t *testing.T, opts Options, args []string, headers ...string) *Report {
	t.Helper()
	target, err := NewTarget(args, headers)
	if err != nil {
		t.Fatal(err)
	}
	opts.Timeout = cmp.Or(opts.Timeout, time.Minute)
	report, err := Run(t.Context(), target, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func only(rev eras.Revision) Options { return Options{Revisions: []eras.Revision{rev}} }

func serve(t *testing.T, h http.HandlerFunc) []string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return []string{server.URL}
}

// A fake is a sound 2025-11-25 server, but for the members with which it answers
// a method, or a method and a cursor.
type fake map[string]string

func (f fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	frame, _ := io.ReadAll(r.Body)
	id, key := rawjson.Find(frame, "id"), rawjson.Text(rawjson.Find(frame, "method"))+rawjson.Text(rawjson.Find(frame, "params", "cursor"))
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	if id == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	sound := fake{"initialize": handshake, "ping": `"result":{}`, "tools/list": `"result":{"tools":[]}`}
	w.Header().Set("Content-Type", "application/json")
	io.WriteString(w, response(string(id), cmp.Or(f[key], sound[key], `"error":{"code":-32601,"message":"no"}`)))
}

func response(id, members string) string { return `{"jsonrpc":"2.0","id":` + id + `,` + members + `}` }

// wantFindings takes, for each finding in turn, parts of its text joined by " … ".
func wantFindings(t *testing.T, r *Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		got = append(got, fmt.Sprintf("%s %s %s %s: %s %s", f.Severity, f.Rule, f.Revision, f.Method, f.Pointer, r.Placed(f, "").Message))
	}
	if !slices.EqualFunc(got, want, func(got, want string) bool {
		return !slices.ContainsFunc(strings.Split(want, " … "), func(part string) bool { return !strings.Contains(got, part) })
	}) {
		t.Errorf("got the findings\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantRow(t *testing.T, r *Report, label, want string) {
	t.Helper()
	matrix := r.Matrix()
	row := matrix[slices.IndexFunc(matrix, func(row []string) bool { return row[0] == label })]
	if got := strings.Join(row[1:], " | "); got != want {
		t.Errorf("%s: got %s, want %s", label, got, want)
	}
}

func TestASoundServerOfOneRevision(t *testing.T) {
	var mu sync.Mutex
	var asked []string
	r := run(t, Options{}, serve(t, func(w http.ResponseWriter, req *http.Request) {
		frame, _ := io.ReadAll(req.Body)
		mu.Lock()
		asked = append(asked, rawjson.Text(rawjson.Find(frame, "method")))
		mu.Unlock()
		req.Body = io.NopCloser(strings.NewReader(string(frame)))
		fake{}.ServeHTTP(w, req)
	}))
	wantFindings(t, r)
	wantRow(t, r, "negotiated", "offers 2025-11-25 | offers 2025-11-25 | offers 2025-11-25 | 2025-11-25 | declined")
	wantRow(t, r, "tools/list", "- | - | - | 0 listed | -")
	wantRow(t, r, "prompts/list", "- | - | - | -32601 (undeclared) | -")
	mu.Lock()
	defer mu.Unlock()
	slices.Sort(asked)
	const want = " initialize notifications/initialized ping prompts/list resources/list resources/templates/list server/discover tasks/list tools/list"
	if got := strings.Join(slices.Compact(asked), " "); got != want { // the first is the GET
		t.Errorf("it sent %s", got)
	}
}

func TestFaults(t *testing.T) {
	const refusal = `"error":{"code":-32603,"message":"later"}`
	for want, server := range map[string]fake{
		`error promise … tools/list … -32603 "later" … declares tools`: {"tools/list": refusal},
		"error promise … ping … every server must":                     {"ping": refusal},
		"warning promise … declare the capability prompts":             {"prompts/list": `"result":{"prompts":[]}`},
		"warning promise … server/discover … does not have the method": {"server/discover": `"result":{}`},
		"error invalid … tools/list: /result/tools/0/inputSchema":      {"tools/list": `"result":{"tools":[{"name":"a"}]}`},
		"warning other-revision … /result/ttlMs":                       {"tools/list": `"result":{"tools":[],"ttlMs":0}`},
		"error paging … page 2":                                        {"tools/list": `"result":{"tools":[],"nextCursor":""}`},
		"error invalid … ping":                                         {"ping": `"result":7`},
		"error no-revision":                                            {"initialize": refusal},
	} {
		wantFindings(t, run(t, only(legacy), serve(t, server.ServeHTTP)), want)
	}
}

func TestPagesAreJoinedAndMeasuredAsTheyCame(t *testing.T) {
	first, second := "\"result\": {\n\"tools\": ["+toolA+`], "nextCursor":"2"}`, `"result":{"tools":[`+toolB+`]}`
	r := run(t, only(legacy), serve(t, fake{"tools/list": first, "tools/list2": second}.ServeHTTP))
	wantFindings(t, r)
	wantRow(t, r, "tools/list", "2 listed")
	wantRow(t, r, "bytes of tools/list", fmt.Sprint(len(response("3", first))+len(response("4", second))))
	if tools, _ := r.Tools(); strings.Join(strings.Fields(string(tools)), "") != `{"tools":[`+toolA+","+toolB+"]}" {
		t.Errorf("the tools are %s", tools)
	}
	if lines := strings.Count(string(r.Transcript()), "\n"); lines != r.Frames() {
		t.Errorf("%d frames take %d lines", r.Frames(), lines)
	}

	r = run(t, only(legacy), serve(t, fake{"tools/list": first}.ServeHTTP))
	if tools, err := r.Tools(); err == nil {
		t.Errorf("half a list counts as whole: %s", tools)
	}
}

func TestHTTPFailures(t *testing.T) {
	answer := func(status int, kind, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(status)
			io.WriteString(w, body)
		}
	}
	for want, h := range map[string]http.HandlerFunc{
		`http … 401 Unauthorized "who?" … -header`:    answer(401, "text/plain", "who?"),
		"http … 404 Not Found … check the URL's path": answer(404, "text/plain", ""),
		`http … Content-Type is "text/html"`:          answer(200, "text/html", "<p>"),
		"http … held no answer":                       answer(202, "text/plain", ""),
		`http … 302 Found to "/login"`:                http.RedirectHandler("/login?next=x", http.StatusFound).ServeHTTP,
		"http … the request failed":                   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		wantFindings(t, run(t, only(legacy), serve(t, h)), want, "no-revision")
	}
	wantFindings(t, run(t, only(legacy), serve(t, answer(200, "application/json", "oops"))), "held no answer", `junk … "oops"`, "no-revision")

	hang := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	r := run(t, Options{Timeout: 20 * time.Millisecond}, hang)
	wantFindings(t, r, "error hang 2025-11-25 initialize … within 20ms … also at 2026-07-28; for server/discover", "no-revision")
	wantRow(t, r, "negotiated", "not-tried | not-tried | not-tried | failed | failed")
}

func TestSecretsReachOnlyTheServer(t *testing.T) {
	const token, key, password, query, step = "tok/en+Zq81x\"7Kp0vvLm3", "k3y", "pa55 word", "qu3ry", "p4thp4thp4thp4thp4th"
	echo := func(r *http.Request) string {
		_, basic, _ := r.BasicAuth()
		cookie, _ := r.Cookie("sid")
		bearer := strings.TrimPrefix(r.Header.Get("X-Auth"), "Bearer ")
		return fmt.Sprintln(bearer, r.Header.Get("X-Key"), basic, r.URL, r.Header.Get("Authorization"), cookie.Value)
	}
	for name, h := range map[string]http.HandlerFunc{
		"frames": func(w http.ResponseWriter, r *http.Request) {
			text, _ := json.Marshal(echo(r))
			said := strings.ReplaceAll(string(text), "Z", `\u005a`)
			fake{
				"initialize": strings.Replace(handshake, `"fake"`, said, 1),
				"ping":       `"error":{"code":1,"message":` + said + `}`,
				"tools/list": `"result":{"tools":[{"name":` + said + `,"inputSchema":{"type":` + said + `,"properties":{` + said + `:7}}}]}`,
			}.ServeHTTP(w, r)
		},
		"status":   func(w http.ResponseWriter, r *http.Request) { http.Error(w, echo(r), http.StatusForbidden) },
		"redirect": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) },
	} {
		url := strings.Replace(serve(t, h)[0], "//", "//us3r:pa55%20word@", 1) + "/" + step + "?q=" + query
		r := run(t, only(legacy), []string{url}, "X-Auth: Bearer "+token, "x-key:"+key, "Cookie: a=b; sid=c00kie")
		report, err := json.Marshal(r)
		tools, _ := r.Tools()
		all := fmt.Sprintf("%s %s %s %s %s", report, tools, r.Transcript(), r.Matrix(), r.Text())
		for _, secret := range []string{"en+", "q81x", "vvLm3", key, password, "pa55", "us3r", "dXMzcj", query, "p4th", "c00kie"} {
			if strings.Contains(all, secret) {
				t.Errorf("%s: %q is in %s", name, secret, all)
			}
		}
		if err != nil || !strings.Contains(r.Findings[0].Message, hidden) || name == "frames" && !json.Valid(tools) {
			t.Errorf("%s: nothing was hidden, or the JSON is broken (%v): %s", name, err, all)
		}
	}
}

func TestHide(t *testing.T) {
	var s secrets
	s.add("1", "abcdefghijklmnop", "mnopqrstuvwx", "12345678")
	for text, want := range map[string]string{
		`{"id":1,"v":"2025-11-25","n":12345678}`: `{"id":1,"v":"2025-11-25","n":"[hidden]"}`,
		`["1","xabcdefghijkl…","abc"]`:           `["[hidden]","x[hidden]…","abc"]`,
		`["is abcd…","x12345678y"]`:              `["is [hidden]…","x[hidden]y"]`,
		`"abcdefghijklmnopqrstuvwx!"`:            `"[hidden]!"`,
	} {
		if got := string(s.hideInJSON([]byte(text))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSave(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	for _, want := range []string{"first", "2nd"} {
		err := Save(path, []byte(want))
		got, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(dir); err != nil || string(got) != want || len(files) != 1 {
			t.Errorf("got %q and %d files: %v", got, len(files), err)
		}
	}
	if path = filepath.Join(dir, "absent", "a"); !strings.Contains(fmt.Sprint(Save(path, nil)), path) {
		t.Error("a failure does not name the file")
	}
}

func TestServerEverything(t *testing.T) {
	r := run(t, Options{}, []string{testenv.ServerEverything(t), "stdio"})
	wantRow(t, r, "negotiated", "2024-11-05 | 2025-03-26 | 2025-06-18 | 2025-11-25 | declined")
	wantRow(t, r, tables.MethodListTools, "13 listed | 13 listed | 13 listed | 13 listed | -")
	wantRow(t, r, tables.MethodListTasks, "0 listed (not-yet) ! | 0 listed (not-yet) ! | 0 listed (not-yet) ! | 0 listed | -")
	for _, f := range r.Findings {
		if f.Severity == check.SeverityError || f.Revision >= legacy {
			t.Errorf("%+v", f)
		}
	}
	if !slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Pointer == "/result/tools/0/annotations" && f.Revision == eras.V20241105
	}) {
		t.Errorf("it misses the annotations that 2024-11-05 lacks: %+v", r.Findings)
	}
}
