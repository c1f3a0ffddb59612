package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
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
