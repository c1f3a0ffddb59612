package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/tables"
)

const (
	maxPages   = 1000
	clientInfo = `{"name":"mcpwire-probe","version":"1"}`
)

// methods returns the requests that a probe sends, in the order of the matrix.
// It has an extension's lists only if wanted says so.
func methods(wanted func(features.List) bool) []string {
	all := []string{tables.MethodInitialize, tables.MethodDiscover, tables.MethodPing}
	for _, list := range features.Lists {
		if list.Extension == "" || wanted(list) {
			all = append(all, list.Method)
		}
	}
	return all
}

// listMember returns the member of a list's result that holds its items.
func listMember(method string) (member string, isList bool) {
	if i := slices.IndexFunc(features.Lists, func(l features.List) bool { return l.Method == method }); i >= 0 {
		return features.Lists[i].Items, true
	}
	return "", false
}

// A visit is the probe of one revision.
type visit struct {
	*prober
	result       *Revision
	conn         *connection
	capabilities []byte
}

func (v *visit) modern() bool { return v.result.Revision.Era() == eras.Modern }

func (v *visit) run(ctx context.Context) {
	opening, other := tables.MethodInitialize, tables.MethodDiscover
	if v.modern() {
		opening, other = other, opening
	}
	if !v.open(ctx, opening) {
		if v.modern() && v.conn.child != nil && v.result.method(opening).Answer == Refusal {
			v.checkSurvival(ctx, opening)
		}
		return
	}
	// The other era's opening comes last, for it may change what the server takes this connection for.
	rest := slices.DeleteFunc(methods(v.offers), func(method string) bool { return method == opening || method == other })
	for _, method := range append(rest, other) {
		m := Method{Method: method, Promise: v.promise(method)}
		if member, isList := listMember(method); isList {
			v.list(ctx, &m, member)
		} else {
			v.ask(ctx, &m, nil)
		}
		v.result.Methods = append(v.result.Methods, m)
		if v.checkPromise(m); ctx.Err() != nil || m.Answer == None && v.conn.ctx.Err() != nil {
			return
		}
	}
	switch {
	case v.conn.child != nil:
	case v.conn.usesSSE():
		v.reportf(check.SeverityWarning, RuleHTTP, "", "the URL has only the deprecated HTTP+SSE transport, which newer clients may lack: serve Streamable HTTP too")
	case v.modern():
		v.checkModernHeaders(ctx)
	default:
		v.checkDeadSession(ctx)
	}
}

// offers reports whether the server declares a list's extension, at a revision that has the list.
func (v *visit) offers(list features.List) bool {
	return v.row(list.Method).Live() && features.Capability{Extension: list.Extension}.In(v.capabilities)
}

func (v *visit) row(method string) tables.Row {
	row, _ := check.Table().Lookup(method, v.result.Revision, tables.Client)
	return row
}

// open reports whether the server speaks the revision.
func (v *visit) open(ctx context.Context, method string) bool {
	m, r := Method{Method: method, Promise: Opening}, v.result
	result := v.ask(ctx, &m, nil)
	offered, info := []string{rawjson.Text(rawjson.Find(result, "protocolVersion"))}, rawjson.Find(result, "serverInfo")
	if v.modern() {
		offered, info = texts(rawjson.Find(result, "supportedVersions")), rawjson.Find(result, "_meta", features.KeyServerInfo)
	}
	switch {
	case m.Answer == None:
		r.Outcome = Failed
	case slices.Contains(offered, string(r.Revision)):
		r.Outcome, m.Promise = Spoken, Promised
	default:
		r.Outcome = Declined
	}
	for _, version := range offered {
		if version != "" {
			r.Offered = append(r.Offered, v.target.secrets.hide(version))
		}
	}
	v.capabilities = rawjson.Find(result, "capabilities")
	r.ServerInfo, r.Capabilities = v.target.secrets.hideInJSON(info), v.target.secrets.hideInJSON(v.capabilities)
	r.Methods = append(r.Methods, m)
	if r.Outcome == Spoken && !v.modern() {
		v.finishHandshake(ctx)
	}
	return r.Outcome == Spoken
}

func texts(array []byte) (all []string) {
	for _, item := range rawjson.Items(array) {
		all = append(all, rawjson.Text(item))
	}
	return all
}

func (v *visit) finishHandshake(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, v.Timeout)
	defer cancel()
	const frame = `{"jsonrpc":"2.0","method":"` + tables.MethodInitialized + `"}`
	// On a pipe, the next request meets the same failure.
	if err := v.conn.send(ctx, dispatch.Outbound{Frame: []byte(frame), Method: tables.MethodInitialized}); err != nil && v.conn.child == nil {
		v.reportNoAnswer(tables.MethodInitialized, err)
	}
}

func (v *visit) promise(method string) Promise {
	row := v.row(method)
	switch {
	case row.Status == tables.Removed:
		return Removed
	case !row.Live():
		return NotYet
	}
	for need := range features.Needs(&row) {
		if need.Owner == tables.Server && !need.In(v.capabilities) {
			return Undeclared
		}
	}
	return Promised
}

// list asks for every page.
func (v *visit) list(ctx context.Context, m *Method, member string) {
	items, seen, wellFormed := [][]byte{}, map[string]bool{}, true
	for cursor := []byte(nil); ; {
		result := v.ask(ctx, m, cursor)
		if m.Answer != Result {
			return
		}
		page := rawjson.Find(result, member)
		wellFormed = wellFormed && page != nil && (page[0] == '[' || string(page) == "null") // which Go writes for no items
		for _, item := range rawjson.Items(page) {
			items = append(items, v.target.secrets.hideInJSON(item))
		}
		m.Pages, m.Items = m.Pages+1, new(len(items))
		switch cursor = rawjson.Find(result, "nextCursor"); {
		case len(cursor) == 0 || cursor[0] != '"':
			if wellFormed {
				v.result.lists[m.Method] = items
			}
			return
		case seen[string(cursor)]:
			v.reportf(check.SeverityError, RulePaging, m.Method, "page %d repeats an earlier nextCursor, so the list never ends: leave it out of the last page", m.Pages)
			return
		case m.Pages == maxPages:
			v.reportf(check.SeverityWarning, RulePaging, m.Method, "the list goes on after %d pages, and the rest was not read", m.Pages)
			return
		}
		seen[string(cursor)] = true
	}
}

// request sends one request with the members of its params, and with changes to the usual headers.
func (v *visit) request(ctx context.Context, timeout time.Duration, method, params string, header http.Header) (response []byte, err error) {
	v.lastID++
	frame := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, v.lastID, method, params)
	return v.conn.request(ctx, timeout, dispatch.Outbound{Frame: frame, Method: method, ID: jsonrpc.IntID(v.lastID), Header: header})
}

// ask sends one request, notes its answer in m, and returns its result or nil.
func (v *visit) ask(ctx context.Context, m *Method, cursor []byte) []byte {
	response, err := v.request(ctx, v.Timeout, m.Method, v.params(m.Method, cursor), nil)
	refused := noteStatus(m, err)
	if response != nil && err != nil && m.HTTPStatus == 0 && v.conn.child == nil {
		v.reportf(check.SeverityError, RuleHTTP, m.Method, "%s", strings.TrimPrefix(err.Error(), "streamable: "))
	}
	result, rpc := rawjson.Find(response, "result"), errorOf(response)
	if rpc != nil && string(result) == "null" {
		result = nil
	}
	switch {
	case result != nil:
		m.Answer, m.Bytes = Result, m.Bytes+len(response)
	case response != nil || refused:
		m.Answer, m.Message = Refusal, v.target.secrets.hide(rawjson.Text(rawjson.Find(rpc, "message")))
		if code, err := strconv.ParseInt(string(rawjson.Find(rpc, "code")), 10, 64); err == nil {
			m.Code = &code
		}
	default:
		m.Answer = None
		v.reportNoAnswer(m.Method, err)
	}
	return result
}

// params returns the members of a request's params.
func (v *visit) params(method string, cursor json.RawMessage) string {
	var members []string
	if method == tables.MethodInitialize {
		members = append(members, fmt.Sprintf(`"protocolVersion":%q,"capabilities":{},"clientInfo":%s`, v.result.Revision, clientInfo))
	}
	if cursor != nil {
		members = append(members, `"cursor":`+string(cursor))
	}
	if v.modern() {
		members = append(members, modernMeta(v.result.Revision))
	}
	return strings.Join(members, ",")
}

// modernMeta returns the member _meta of a request at a revision.
func modernMeta(rev eras.Revision) string {
	return fmt.Sprintf(`"_meta":{%q:%q,%q:{},%q:%s}`,
		features.KeyProtocolVersion, rev, features.KeyClientCapabilities, features.KeyClientInfo, clientInfo)
}
