package transcript

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// An httpState follows HTTP messages that are written out as text, as by curl -v.
type httpState struct {
	count    int    // of the exchanges so far
	current  Origin // the exchange whose body may come next
	head     *Piece // being read
	marker   string // before each of its lines
	awaiting bool   // the current request has had no response
}

var (
	requestLine = regexp.MustCompile(`^(> )?([A-Z]{3,7}) (\S+) HTTP/[\d.]+\s*$`)
	statusLine  = regexp.MustCompile(`^(< )?HTTP/[\d.]+ (\d{3})\b`)
	headerLine  = regexp.MustCompile(`^([\w-]+):(.*)$`)
	curlRemark  = regexp.MustCompile(`^(\* +(Trying|Host|Connected to) |% Total )`)
	curlTime    = regexp.MustCompile(`^\d\d:\d\d:\d\d\.\d{6} [*<>{}]`) // of --trace-time, and a marker
	// oldTransport matches a URL or stream of HTTP+SSE, where other rules hold.
	oldTransport = regexp.MustCompile(`(?i)[?&]session_?id=|event: ?endpoint`)
)

// origin returns that of a value without a prefix. One that is no event may
// also be a request that a script prints before it makes the next.
func (h *httpState) origin(isEvent bool) Origin {
	o := h.current
	o.InResponse = isEvent && o.InResponse
	return o
}

// headLine reports whether a line belongs to the head of an HTTP message, and notes it.
func (r *Reader) headLine(line []byte) bool {
	h := &r.http
	if stamp := curlTime.Find(line); stamp != nil {
		line = line[len(stamp)-1:]
	}
	if h.head != nil && r.addHeader(line) {
		return true
	}
	if r.form != log && curlRemark.Match(line) {
		r.form = log
	}
	if !bytes.Contains(line[:min(len(line), 2048)], []byte("HTTP/")) {
		return false
	}
	if request := requestLine.FindSubmatch(line); request != nil {
		h.count++
		h.current, h.awaiting = Origin{Exchange: h.count, InRequest: true}, true
		if oldTransport.Match(request[3]) {
			h.current = Origin{}
		}
		r.beginHead(string(request[1]), string(request[2]), 0)
		return true
	}
	response := statusLine.FindSubmatch(line)
	if response == nil {
		return false
	}
	if status, _ := strconv.Atoi(string(response[2])); status >= 200 {
		if !h.awaiting {
			h.count++
			h.current = Origin{Exchange: h.count}
		}
		// Only curl's markers show who sent what follows.
		h.current.InRequest, h.current.InResponse, h.awaiting = false, h.awaiting, false
		r.beginHead(string(response[1]), "", status)
	}
	return true
}

func (r *Reader) beginHead(marker, method string, status int) {
	r.endHead()
	origin := r.http.current
	origin.Method, origin.Status, origin.Header = method, status, map[string][]string{}
	r.form, r.leading = log, nil
	r.http.head, r.http.marker = &Piece{Kind: Head, Line: r.line, Origin: &origin}, marker
}

// addHeader reports whether a line goes on with the head, which else it ends.
func (r *Reader) addHeader(line []byte) bool {
	const maxHeaders = 256
	content, marked := bytes.CutPrefix(line, []byte(r.http.marker))
	if header := headerLine.FindSubmatch(content); marked && header != nil && string(header[1]) != "data" && string(header[1]) != "event" {
		if all := r.http.head.Origin.Header; len(all) < maxHeaders {
			all[string(header[1])] = []string{string(bytes.TrimSpace(header[2]))}
		}
		return true
	}
	if r.http.marker != "" && (line[0] == '*' || bytes.HasSuffix(line, []byte(" bytes data]"))) {
		return true // curl's remarks come between the headers
	}
	r.endHead()
	return false
}

func (r *Reader) endHead() {
	if head := r.http.head; head != nil && head.Origin.Exchange != 0 {
		r.queue(*head)
	}
	r.http.head = nil
}

// endUnmarkedHead is for a blank line, which curl's progress meter also prints.
func (r *Reader) endUnmarkedHead() {
	if r.http.marker == "" {
		r.endHead()
	}
}

// isExchange reports whether a record is an HTTP request with its response, as in a HAR file.
func isExchange(record []byte) bool {
	return rawjson.Find(record, "request", "url") != nil && rawjson.Find(record, "request", "method") != nil && rawjson.Find(record, "response", "status") != nil
}

var (
	protocolTraffic = regexp.MustCompile(`(?i)jsonrpc|"mcp-`)
	streamStart     = regexp.MustCompile(`^\x{feff}?\s*(event|data|id|retry)?:`)
)

// isProtocol tells the protocol's exchanges from a browser's others, such as the
// script of the page, which may well mention JSON-RPC.
func isProtocol(request, responseBody []byte) bool {
	isGET := rawjson.Text(rawjson.Find(request, "method")) == "GET"
	return protocolTraffic.Match(request) || mentions(responseBody, "jsonrpc") && (!isGET || streamStart.Match(responseBody))
}

// searchExchange queues the heads and the frames of an exchange.
func (r *Reader) searchExchange(record []byte, line, depth int) (found bool) {
	var request, response field
	var others []field
	for f := range fieldsOf(record, line) {
		switch f.name {
		case "request":
			request = f
		case "response":
			response = f
		default:
			others = append(others, f)
		}
	}
	body := field{quoted, "", []byte(rawjson.Text(rawjson.Find(response.text, "content", "text"))), response.line}
	isBase64 := rawjson.Text(rawjson.Find(response.text, "content", "encoding")) == "base64"
	if isBase64 {
		body.text, _ = base64.StdEncoding.DecodeString(string(body.text)) // what does not decode holds no frame
	}
	if !isProtocol(request.text, body.text) {
		return false
	}

	var origin Origin
	url := rawjson.Text(rawjson.Find(request.text, "url"))
	if !oldTransport.MatchString(url) && !oldTransport.Match(body.text[:min(len(body.text), 64)]) {
		r.http.count++
		origin.Exchange = r.http.count
		origin.Connection, _, _ = strings.Cut(url, "?")
	}
	origin.InRequest = true
	r.foundHead(request, origin, rawjson.Text(rawjson.Find(request.text, "method")), 0)
	found = r.searchField(request, origin, depth)

	origin.InRequest, origin.InResponse = false, true
	if status, _ := strconv.Atoi(string(rawjson.Find(response.text, "status"))); status > 0 {
		r.foundHead(response, origin, "", status)
	}
	if isBase64 {
		response = body
	}
	// A browser may keep a stream's events beside the response.
	return r.searchField(response, origin, depth) || r.searchRecord(others, origin, depth) || found
}

// foundHead queues the head of a message whose headers are a list of names and values, or an object.
func (r *Reader) foundHead(message field, origin Origin, method string, status int) {
	if origin.Exchange == 0 {
		return
	}
	header := map[string][]string{}
	for f := range fieldsOf(rawjson.Find(message.text, "headers"), 0) {
		name, value := f.name, string(f.text)
		if name == "" {
			name, value = rawjson.Text(rawjson.Find(f.text, "name")), rawjson.Text(rawjson.Find(f.text, "value"))
		} else if f.kind == jsonValue {
			value = rawjson.Text(rawjson.Child(f.text, "0"))
		}
		header[name] = append(header[name], value)
	}
	origin.Method, origin.Status = method, status
	if len(header) > 0 {
		origin.Header = header
	}
	r.found(Piece{Kind: Head, Line: message.line, Origin: &origin})
}
