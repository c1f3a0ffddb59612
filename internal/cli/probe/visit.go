package probe

import (
	"context"
	"slices"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/protocol/features"
	"github.com/mcpwire/mcpwire/internal/rawjson"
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
		v.checkPromise(m)
		if ctx.Err() != nil || m.Answer == None && v.conn.ctx.Err() != nil {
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
