package validate

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/tables"
)

// A Frame is one JSON-RPC message or batch, and where it was seen.
type Frame struct {
	Revision eras.Revision
	Sender   tables.Sender
	Data     []byte
	// Request is the request that a response answers, or a JSON array of
	// requests to be matched by id. Only a method says what a result must be,
	// so without it a result is held to no more than all results have in common.
	Request []byte
}

// The definitions that every revision has under one name.
const (
	anyMessage    = "JSONRPCMessage"
	requestParams = "RequestParams"
	emptyResult   = "EmptyResult"
)

// A frameReader works out a frame's schema from the table.
type frameReader struct {
	*subject
	*Validator
	sender   tables.Sender
	requests func(id []byte) (request []byte)
}

func (v *Validator) frameSubject(frame Frame) (*subject, error) {
	if frame.Sender != tables.Client && frame.Sender != tables.Server {
		return nil, fmt.Errorf("validate: the sender must be %q or %q, not %q", tables.Client, tables.Server, frame.Sender)
	}
	s, err := newSubject(frame.Revision, frame.Data)
	if err != nil {
		return nil, err
	}
	f := frameReader{subject: s, Validator: v, sender: frame.Sender, requests: indexRequests(frame.Request)}
	if s.text[0] != '[' {
		return s, f.message(s.schema, nil, s.text)
	}
	for i, message := range rawjson.Items(s.text) {
		if i == maxBatch {
			return nil, pastLimit("Steps", "the batch has more than %d messages", maxBatch)
		}
		s.schema.PrefixItems = append(s.schema.PrefixItems, newSchema())
		if err := f.message(s.schema.PrefixItems[i], []string{strconv.Itoa(i)}, message); err != nil {
			return nil, err
		}
	}
	return s, s.catalog.require(s.schema, anyMessage)
}

// maxBatch bounds a batch, since each of its messages gets a schema of its own.
const maxBatch = 10_000

// indexRequests returns a way to find the request with an id. Text that is no
// request, which an error may well answer, holds none.
func indexRequests(data []byte) func(id []byte) []byte {
	if len(data) == 0 || jsonvalue.Check(data, defaultValueDepth) != nil {
		data = nil
	}
	if data = bytes.TrimSpace(data); !bytes.HasPrefix(data, []byte("[")) {
		return func([]byte) []byte { return data }
	}
	byID := map[string][]byte{}
	for _, request := range rawjson.Items(data) {
		if key := scalarKey(rawjson.Find(request, "id")); key != "" {
			byID[key] = request
		}
	}
	return func(id []byte) []byte { return byID[scalarKey(id)] }
}

// scalarKey is the jsonvalue.Key of a string, number or boolean, and "" for other text.
func scalarKey(text []byte) string {
	if doc, _ := jsonvalue.Parse(text, 0); doc.Root != nil {
		return jsonvalue.Key(doc.Root)
	}
	return ""
}

// stringAt returns an object's member, if that is a string.
func stringAt(object []byte, name string) (text string, ok bool) {
	value := rawjson.Find(object, name)
	return rawjson.Text(value), bytes.HasPrefix(value, []byte(`"`))
}

func (f *frameReader) fault(path []string, member, format string, args ...any) {
	f.found = append(f.found, finding{path: append(slices.Clip(path), member), message: fmt.Sprintf(format, args...)})
}

func (f *frameReader) message(p *jsonschema.Schema, path []string, message []byte) error {
	method, isCall := stringAt(message, "method")
	hasResult, hasError := rawjson.Find(message, "result") != nil, rawjson.Find(message, "error") != nil
	if hasResult && hasError && !isCall {
		f.fault(path, "error", `must not be beside "result": a response has one or the other`)
		return nil
	}
	if err := f.catalog.require(p, anyMessage); err != nil {
		return err
	}
	switch {
	case isCall:
		return f.call(p, path, method, message)
	case hasResult:
		return f.result(memberSchema(p, "result"), path, message)
	case hasError:
		if described := f.errorOf(f.catalog, rawjson.Find(message, "error", "code")); described != nil {
			p.Properties["error"] = described
		}
	}
	return nil
}

func (f *frameReader) call(p *jsonschema.Schema, path []string, method string, message []byte) error {
	row, refusal := f.row(method, f.sender)
	if refusal != "" {
		f.fault(path, "method", "names %s", refusal)
		return nil
	}
	if row.Kind == tables.KindNotification && rawjson.Find(message, "id") != nil {
		f.fault(path, "id", "must be absent: %s is a notification", row.Method)
	}
	if row.Kind == tables.KindRequest {
		p.Required = append(p.Required, "id")
	}
	if row.ParamsRequired {
		p.Required = append(p.Required, "params")
	}
	if row.Kept && row.Kind == tables.KindRequest { // it takes the later revision's _meta
		if err := f.catalog.require(memberSchema(p, "params"), requestParams); err != nil {
			return err
		}
	}
	if x := f.ownerOf(row, ""); x != nil {
		return x.requireCall(p, f.catalog, row)
	}
	return f.requireOf(p, row, row.Definition)
}

func (f *frameReader) result(p *jsonschema.Schema, path []string, response []byte) error {
	request := f.requests(rawjson.Find(response, "id"))
	method, known := stringAt(request, "method")
	if !known {
		return nil
	}
	row, refusal := f.row(method, f.sender.Peer())
	results := row.Results()
	switch {
	case refusal != "":
		f.fault(path, "result", "must be an error, as it answers %s", refusal)
		return nil
	case len(results) == 0:
		f.fault(path, "result", "answers %s, a notification, which has no response", row.Method)
		return nil
	case row.Kept: // it takes what the later revision asks of every ordinary result
		if err := f.catalog.require(p, emptyResult); err != nil {
			return err
		}
	}
	chosen := results[0]
	for _, other := range results[1:] {
		if hasMarker(other, rawjson.Find(response, "result")) && wasRequested(other, row, rawjson.Find(request, "params")) {
			chosen = other
		}
	}
	if x := f.ownerOf(row, chosen.Type.String()); x != nil {
		return x.requireResult(p, f.catalog, chosen)
	}
	return f.requireOf(p, row, chosen.Type.String())
}

func hasMarker(result tables.Result, value []byte) bool {
	marker := rawjson.Find(value, result.ShownBy)
	return marker != nil && (result.Tag == "" || rawjson.Text(marker) == result.Tag)
}

func wasRequested(result tables.Result, row tables.Row, params []byte) bool {
	if result.Asked == nil {
		return true
	}
	decoded, err := row.DecodeParams(params)
	return err == nil && result.Answers(decoded)
}

// row returns the row of a method that travels in frames, or else a phrase that
// names the method and says why it may not.
func (f *frameReader) row(method string, sender tables.Sender) (row tables.Row, refusal string) {
	rev := f.catalog.revision
	row, known := f.table.Lookup(method, rev, sender)
	switch {
	case !known:
		return row, fmt.Sprintf("%s, which is not a method at %s", peertext.Quote(method), rev)
	case !row.Live():
		refusal = fmt.Sprintf("%s, which the %s may not send at %s: %s", method, sender, rev, row.Reason)
		if row.Replacement != "" {
			refusal += "; instead use " + row.Replacement
		}
	case row.Kind == tables.KindInputRequest:
		refusal = fmt.Sprintf("%s, which at %s is no frame: it travels inside an input-required result", method, rev)
	}
	return row, refusal
}

// requireOf adds one of a row's definitions to a schema. Those of a kept row are
// in the last revision before its removal.
func (f *frameReader) requireOf(p *jsonschema.Schema, row tables.Row, name string) error {
	revisions := eras.All()
	removal := slices.Index(revisions, row.Since)
	if !row.Kept || removal < 1 {
		return f.catalog.require(p, name)
	}
	last, err := catalogOf(revisions[removal-1])
	if err != nil {
		return err
	}
	return last.require(p, name)
}
